/**
 * Reads what {@link dev.colonnade.modeler.Review} checks and {@link
 * dev.colonnade.modeler.design.Designer} designs.
 */
@NullMarked
package dev.colonnade.modeler.model;

import org.jspecify.annotations.NullMarked;
