/** Finds the entities that data files hold: their types, keys, references and sizes. */
@NullMarked
package dev.colonnade.modeler.infer;

import org.jspecify.annotations.NullMarked;
