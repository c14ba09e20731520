/** A CSV file or a sheet as lines of cells: where its header is, and which lines are records. */
@NullMarked
package dev.colonnade.formats.grid;

import org.jspecify.annotations.NullMarked;
