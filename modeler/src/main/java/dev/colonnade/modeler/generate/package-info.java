/** Writes Java for named statements. Start at {@link dev.colonnade.modeler.generate.Generator}. */
@NullMarked
package dev.colonnade.modeler.generate;

import org.jspecify.annotations.NullMarked;
