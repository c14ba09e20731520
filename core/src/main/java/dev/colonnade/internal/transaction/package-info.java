/** Writes: a transaction, and what it does to records and to the schema. */
@NullMarked
package dev.colonnade.internal.transaction;

import org.jspecify.annotations.NullMarked;
