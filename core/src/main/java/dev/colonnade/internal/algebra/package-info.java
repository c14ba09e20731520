/**
 * The one typed tree of a SELECT, {@link dev.colonnade.internal.algebra.Rel}, and what can be told
 * of it without running it. It knows no statement text.
 */
@NullMarked
package dev.colonnade.internal.algebra;

import org.jspecify.annotations.NullMarked;
