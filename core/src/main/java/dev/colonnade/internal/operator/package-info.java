/**
 * Small steps that make rows of rows: slice, merge, lookup, group, sort, rank and limit. Each pulls
 * what it needs, in bounded memory.
 */
@NullMarked
package dev.colonnade.internal.operator;

import org.jspecify.annotations.NullMarked;
