/** Measures rows on real data, in a file or a store. */
@NullMarked
package dev.colonnade.modeler.measure;

import org.jspecify.annotations.NullMarked;
