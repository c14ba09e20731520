/** Writes records as CSV and as JSON Lines. */
@NullMarked
package dev.colonnade.formats.text;

import org.jspecify.annotations.NullMarked;
