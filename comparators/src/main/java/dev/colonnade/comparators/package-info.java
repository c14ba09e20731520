/**
 * Orders for row keys and column names, as bytes that sort the way their values do.
 *
 * <p>{@link dev.colonnade.comparators.Comparators} has the built-in orders. To add one, implement
 * {@link dev.colonnade.comparators.ColumnComparator}.
 */
@NullMarked
package dev.colonnade.comparators;

import org.jspecify.annotations.NullMarked;
