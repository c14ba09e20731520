/**
 * Compares the answers to random SELECTs with SQLite's, for this project's own tests. It is no part
 * of the API.
 */
@NullMarked
package dev.colonnade.testkit.internal.sql;

import org.jspecify.annotations.NullMarked;
