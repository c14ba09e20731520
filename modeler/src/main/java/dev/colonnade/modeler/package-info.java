/**
 * Finds a schema's faults before production does. Start at {@link dev.colonnade.modeler.Review};
 * {@link dev.colonnade.modeler.design.Designer} makes a schema from queries.
 */
@NullMarked
package dev.colonnade.modeler;

import org.jspecify.annotations.NullMarked;
