/** What a review works out on the way to its findings, which the report also shows. Internal. */
@NullMarked
package dev.colonnade.modeler.analysis;

import org.jspecify.annotations.NullMarked;
