/** What a store computes from its records and keeps in step with them. */
@NullMarked
package dev.colonnade.internal.derive;

import org.jspecify.annotations.NullMarked;
