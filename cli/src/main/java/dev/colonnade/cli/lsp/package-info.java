/** The language server. */
@NullMarked
package dev.colonnade.cli.lsp;

import org.jspecify.annotations.NullMarked;
