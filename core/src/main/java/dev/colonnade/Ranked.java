package dev.colonnade;

/**
 * A column with its place in a ranking.
 *
 * @param rank 1 plus the number of columns strictly ahead, so ties go 1, 2, 2, 4
 */
public record Ranked(long rank, Column column) {}
