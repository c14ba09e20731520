/**
 * What schema files say about data that may not exist yet: entities, queries and expected sizes.
 * Internal.
 */
@NullMarked
package dev.colonnade.modeler.bound;

import org.jspecify.annotations.NullMarked;
