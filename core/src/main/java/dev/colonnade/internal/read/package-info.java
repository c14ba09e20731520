/** Selections, cursors, ranks and the cache of row heads. */
@NullMarked
package dev.colonnade.internal.read;

import org.jspecify.annotations.NullMarked;
