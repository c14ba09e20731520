/** The one typed expression tree, for SELECT, WHERE, SET and IF. It knows no statement text. */
@NullMarked
package dev.colonnade.internal.expression;

import org.jspecify.annotations.NullMarked;
