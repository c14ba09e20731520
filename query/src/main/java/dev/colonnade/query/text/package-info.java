/** Writes records as CSV and as JSON Lines, and values as JSON. */
@NullMarked
package dev.colonnade.query.text;

import org.jspecify.annotations.NullMarked;
