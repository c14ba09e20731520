package dev.colonnade.engine;

/** The keys between two cuts, in stored order. If the cuts cross, there are none. */
public record Span(Cut start, Cut end) {
  /** Every key. */
  public static final Span ALL = of(new byte[0]);

  /** Returns the keys that start with {@code prefix}. */
  public static Span of(byte[] prefix) {
    return new Span(Cut.before(prefix), Cut.after(prefix));
  }

  /** Returns whether no key can be in this span. */
  public boolean isEmpty() {
    return start.compareTo(end) >= 0;
  }

  /** Returns whether all of {@code other} is in this span. */
  public boolean encloses(Span other) {
    return start.compareTo(other.start) <= 0 && other.end.compareTo(end) <= 0;
  }

  /** Returns the keys that are in both spans. */
  public Span intersect(Span other) {
    return new Span(
        start.compareTo(other.start) >= 0 ? start : other.start,
        end.compareTo(other.end) <= 0 ? end : other.end);
  }

  /** Returns the same span among the keys that start with {@code outer}. */
  public Span under(byte[] outer) {
    return new Span(start.under(outer), end.under(outer));
  }

  /** Returns what a read in this direction has left once it has passed all of {@code prefix}. */
  public Span beyond(byte[] prefix, boolean reversed) {
    return intersect(
        reversed ? new Span(start, Cut.before(prefix)) : new Span(Cut.after(prefix), end));
  }
}
