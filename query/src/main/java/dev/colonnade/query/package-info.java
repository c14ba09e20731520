/** Runs statements on a store. Start at {@link dev.colonnade.query.Session}. */
@NullMarked
package dev.colonnade.query;

import org.jspecify.annotations.NullMarked;
