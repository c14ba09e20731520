/** The wording that messages share. */
@NullMarked
package dev.colonnade.internal.text;

import org.jspecify.annotations.NullMarked;
