/** Tells the grades of a gradebook from its totals, ids and maximum points. */
@NullMarked
package dev.colonnade.formats.gradebook;

import org.jspecify.annotations.NullMarked;
