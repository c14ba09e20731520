/** Checks of the stores that released versions wrote. */
@NullMarked
package dev.colonnade.testkit.internal.format;

import org.jspecify.annotations.NullMarked;
