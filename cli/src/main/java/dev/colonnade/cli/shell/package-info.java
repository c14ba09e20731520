/** The shell's line editor. No other package knows JLine, so no other command loads it. */
@NullMarked
package dev.colonnade.cli.shell;

import org.jspecify.annotations.NullMarked;
