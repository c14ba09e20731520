/**
 * Resolves the names in a statement and checks its types, once for all its runs. It is no part of
 * the API.
 */
@NullMarked
package dev.colonnade.ddl.bind;

import org.jspecify.annotations.NullMarked;
