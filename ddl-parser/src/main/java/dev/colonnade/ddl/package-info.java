/** Reads and prints Colonnade's language. Start at {@link dev.colonnade.ddl.Ddl}. */
@NullMarked
package dev.colonnade.ddl;

import org.jspecify.annotations.NullMarked;
