/**
 * What schema files say about data that may not exist yet: entities, queries and expected sizes.
 */
@NullMarked
package dev.colonnade.modeler.model;

import org.jspecify.annotations.NullMarked;
