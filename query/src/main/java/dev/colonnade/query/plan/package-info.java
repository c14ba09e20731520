/** Decides, from the schema alone, which slice of which family or view answers a SELECT. */
@NullMarked
package dev.colonnade.query.plan;

import org.jspecify.annotations.NullMarked;
