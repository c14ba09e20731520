/**
 * The inside of a store, in terms of flat records: validation, views, timestamps and locking, each
 * written once for every engine.
 *
 * <p>It is public for Colonnade's other modules. Programs use {@link dev.colonnade.Store}.
 */
@NullMarked
package dev.colonnade.internal;

import org.jspecify.annotations.NullMarked;
