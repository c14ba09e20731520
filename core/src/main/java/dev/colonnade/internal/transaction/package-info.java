/** Writes: a transaction, and what it does to records, to the schema and to what has expired. */
@NullMarked
package dev.colonnade.internal.transaction;

import org.jspecify.annotations.NullMarked;
