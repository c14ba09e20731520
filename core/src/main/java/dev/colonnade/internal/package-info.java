/**
 * The inside of a store, in terms of flat records, written once for every engine. Start at {@link
 * dev.colonnade.internal.Database}.
 *
 * <p>These packages are public for Colonnade's other modules, and change without notice. Programs
 * use {@link dev.colonnade.Store}.
 */
@NullMarked
package dev.colonnade.internal;

import org.jspecify.annotations.NullMarked;
