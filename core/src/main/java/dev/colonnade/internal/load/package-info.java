/** Loads of any size: sorts on disk, and what becomes of records that share a key. */
@NullMarked
package dev.colonnade.internal.load;

import org.jspecify.annotations.NullMarked;
