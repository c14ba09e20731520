package dev.colonnade.internal.read;

import java.util.List;

/**
 * One end of a range of values. It compares values, the first field first, whatever the directions
 * in which the fields are stored.
 *
 * @param values for one or more consecutive fields
 * @param inclusive whether all that starts with these values is in the range, or none of it
 */
public record Bound(List<Object> values, boolean inclusive) {
  /** Copies the list. */
  public Bound {
    values = List.copyOf(values);
  }
}
