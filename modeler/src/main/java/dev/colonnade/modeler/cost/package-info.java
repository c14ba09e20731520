/**
 * The one model of what a schema costs, which {@code design}, {@code check} and {@code report}
 * share.
 */
@NullMarked
package dev.colonnade.modeler.cost;

import org.jspecify.annotations.NullMarked;
