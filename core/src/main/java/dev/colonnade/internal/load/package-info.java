/** Loads of any size, and what becomes of records in them that share a key. */
@NullMarked
package dev.colonnade.internal.load;

import org.jspecify.annotations.NullMarked;
