/** The {@code colonnade} command. */
@NullMarked
package dev.colonnade.cli;

import org.jspecify.annotations.NullMarked;
