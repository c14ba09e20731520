/** Designs families and views from queries. */
@NullMarked
package dev.colonnade.modeler.design;

import org.jspecify.annotations.NullMarked;
