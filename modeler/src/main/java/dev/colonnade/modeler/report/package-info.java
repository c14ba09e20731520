/**
 * Draws a review as one HTML page. The classes compute; the templates beside them hold all markup.
 */
@NullMarked
package dev.colonnade.modeler.report;

import org.jspecify.annotations.NullMarked;
