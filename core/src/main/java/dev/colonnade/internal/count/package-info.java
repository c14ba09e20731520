/**
 * How many entries precede any place in a row of a view. Each row has a B-tree of counts, whose
 * leaves are just stretches of the row.
 */
@NullMarked
package dev.colonnade.internal.count;

import org.jspecify.annotations.NullMarked;
