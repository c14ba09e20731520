/**
 * The inside of a store, in terms of flat records, written once for every engine. Start at {@link
 * dev.colonnade.internal.Database}.
 *
 * <p>These packages are exported to Colonnade's other modules alone.
 */
@NullMarked
package dev.colonnade.internal;

import org.jspecify.annotations.NullMarked;
