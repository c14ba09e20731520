/** The one mapping of families and views to CQL tables, and what it loses. Internal. */
@NullMarked
package dev.colonnade.cql.mapping;

import org.jspecify.annotations.NullMarked;
