package dev.colonnade.query.plan;

import dev.colonnade.internal.operator.Joining;

/**
 * The plan of what a join reads for each left row.
 *
 * @param findsOne whether that is at most one row
 * @param isFiltered whether it tests what it has looked up, as WHERE would
 */
record RightSide(Joining joining, Planned planned, boolean findsOne, boolean isFiltered) {}
