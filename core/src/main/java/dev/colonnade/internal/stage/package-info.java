/**
 * Cuts the SELECT of a view into {@linkplain dev.colonnade.internal.stage.Stage stages}, each of
 * which can be kept up to date from the change of one record, and stores them as its plan.
 */
@NullMarked
package dev.colonnade.internal.stage;

import org.jspecify.annotations.NullMarked;
