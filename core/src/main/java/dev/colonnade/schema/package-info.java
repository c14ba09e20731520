/** What a store holds: keyspaces, column families, views and named queries. All are immutable. */
@NullMarked
package dev.colonnade.schema;

import org.jspecify.annotations.NullMarked;
