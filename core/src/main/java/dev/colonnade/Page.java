package dev.colonnade;

import java.util.List;
import java.util.Optional;

/**
 * One page of a read.
 *
 * @param items what is on the page
 * @param nextToken what {@link Cursor#page(int, String)} takes to go on; empty on the last page. It
 *     is safe in a URL, and stays good across writes and restarts.
 */
public record Page<T>(List<T> items, Optional<String> nextToken) {}
