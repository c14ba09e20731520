/** Values to and from JSON. */
@NullMarked
package dev.colonnade.internal.json;

import org.jspecify.annotations.NullMarked;
