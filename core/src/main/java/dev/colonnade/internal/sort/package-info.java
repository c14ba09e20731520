/** Sorts of any size, in bounded memory. */
@NullMarked
package dev.colonnade.internal.sort;

import org.jspecify.annotations.NullMarked;
