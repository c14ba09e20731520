/** Programs that show Colonnade at work, each of which the build runs. */
@NullMarked
package dev.colonnade.samples;

import org.jspecify.annotations.NullMarked;
