/** The Maven plugin. */
@NullMarked
package dev.colonnade.maven;

import org.jspecify.annotations.NullMarked;
