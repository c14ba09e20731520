/** From the text of a cell to a value, and from the cells of a column to its type. */
@NullMarked
package dev.colonnade.formats.cells;

import org.jspecify.annotations.NullMarked;
