/** Work on a whole store: apply, verify, stats, compact and clone. */
@NullMarked
package dev.colonnade.internal.admin;

import org.jspecify.annotations.NullMarked;
