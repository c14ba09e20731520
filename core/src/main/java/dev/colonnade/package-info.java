/**
 * Colonnade from Java. Start at {@link dev.colonnade.Store}.
 *
 * <p>A store holds column families. A {@link dev.colonnade.Family} is a sorted map of rows, and a
 * {@link dev.colonnade.Row} a sorted map of columns; a read is a {@link dev.colonnade.Slice} of
 * what is stored, never a sort. Every type here is immutable or thread-safe, but for {@link
 * dev.colonnade.Cursor}, {@link dev.colonnade.Batch} and {@link dev.colonnade.Transaction}.
 *
 * <p>Input that is refused throws {@link dev.colonnade.errors.InvalidInputException}, and changes
 * nothing.
 */
@NullMarked
package dev.colonnade;

import org.jspecify.annotations.NullMarked;
