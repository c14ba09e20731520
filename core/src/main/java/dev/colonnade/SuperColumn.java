package dev.colonnade;

import java.util.NavigableMap;

/**
 * A supercolumn as it was read: a name, and all its columns in their stored order. It has no
 * timestamp of its own.
 *
 * @param columns unmodifiable, and keyed by the names that the columns have inside the supercolumn
 */
public record SuperColumn(ColumnKey name, NavigableMap<ColumnKey, Column> columns) {}
