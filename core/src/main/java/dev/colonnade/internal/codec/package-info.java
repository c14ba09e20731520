/** Records to and from the cells of an engine. */
@NullMarked
package dev.colonnade.internal.codec;

import org.jspecify.annotations.NullMarked;
