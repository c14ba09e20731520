/** Which table holds each family and view, and how that is stored. */
@NullMarked
package dev.colonnade.internal.catalog;

import org.jspecify.annotations.NullMarked;
