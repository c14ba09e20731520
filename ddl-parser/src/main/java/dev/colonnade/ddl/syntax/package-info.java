/**
 * Colonnade's language as text: its parser, its printer, and completion. It is no part of the API.
 */
@NullMarked
package dev.colonnade.ddl.syntax;

import org.jspecify.annotations.NullMarked;
