package dev.colonnade.query;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.StoredTuples;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.lang.ref.Cleaner;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The results of a SELECT, which stream and see one moment. Each is a tuple whose fields have the
 * {@link #headings} as their names. Not thread-safe. Taking the last closes it.
 */
public final class Rows implements Result, Iterator<Tuple>, AutoCloseable {
  /**
   * How the fields of the results nest in the family or view that they are read from. Each list
   * holds positions among the {@link Rows#headings}; the first three are in the order of the sort.
   *
   * @param tuple the fields of the value, and whatever is computed
   */
  public record Nesting(
      List<Integer> key, List<Integer> superColumn, List<Integer> column, List<Integer> tuple) {}

  private final TupleFormat format;
  private final Projection projection;
  private final Iterator<List<@Nullable Object>> values;
  private final @Nullable String warning;
  private final Cleaner.Cleanable release;
  private @Nullable RuntimeException failureAhead;
  private boolean exhausted;
  private boolean closed;

  Rows(
      Projection projection,
      Iterator<List<@Nullable Object>> values,
      @Nullable String warning,
      RecordReader reader) {
    FieldType any = FieldType.named("any");
    this.format =
        TupleFormat.of(Lists.transform(projection.headings(), name -> Field.nullable(name, any)));
    this.projection = projection;
    this.values = values;
    this.warning = warning;
    this.release = reader.ownedBy(this);
  }

  /** Returns the names of the fields. */
  public List<String> headings() {
    return format.fields().stream().map(field -> field.name().toString()).toList();
  }

  /** Returns where each field stands in the sorted map that is read. */
  public Nesting nesting() {
    return projection.nesting();
  }

  /** Returns, for a person, why the results may not be what the SELECT seems to ask for. */
  public Optional<String> warning() {
    return Optional.ofNullable(warning);
  }

  @Override
  public boolean hasNext() {
    if (failureAhead != null) {
      throw failureAhead;
    } else if (!exhausted) {
      checkState(!closed, "the results are closed");
      exhausted = !values.hasNext();
      if (exhausted) {
        close();
      }
    }
    return !exhausted;
  }

  @Override
  public Tuple next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Tuple result = StoredTuples.labelled(values.next(), format);
    // Whoever takes the last result, as of a count, may never ask for another.
    try {
      exhausted = !hasNext();
    } catch (RuntimeException e) {
      failureAhead = e;
      close();
    }
    return result;
  }

  /** Returns all that is left, and closes. */
  public List<Tuple> toList() {
    try (Rows rest = this) {
      return ImmutableList.copyOf(rest);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      release.clean();
    }
  }
}
