/** Gives back the space of expired records and lapsed tombstones. */
@NullMarked
package dev.colonnade.internal.reclaim;

import org.jspecify.annotations.NullMarked;
