package dev.colonnade.modeler;

import com.google.common.base.Ascii;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.QualifiedName;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fault, or a likely one.
 *
 * @param family the family, view or entity that it is about; null for a statement that names none
 * @param message what is wrong, and why that matters
 * @param place where the fault is, if it is in a statement and not in the family
 */
public record Finding(
    Code code,
    @Nullable QualifiedName family,
    String message,
    Advice advice,
    @Nullable Place place) {

  Finding(Code code, QualifiedName family, String message, String fix) {
    this(code, family, message, Advice.ofFix(fix), null);
  }

  /** How much a finding matters. The names are also the levels of SARIF. */
  public enum Severity {
    ERROR,
    WARNING,
    NOTE;

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  /** The kinds of finding. */
  public enum Code {
    INVALID_CQL(Severity.ERROR, "Cassandra 5 refuses the statement."),
    LOST_RECORDS(Severity.ERROR, "The key lets records overwrite each other."),
    UNSERVED_QUERY(Severity.ERROR, "No key, view or index serves the query."),
    STALE_FAMILY(Severity.ERROR, "A family disagrees with its entity."),
    UNBOUNDED_ROW(Severity.WARNING, "A partition grows for ever."),
    OVERSIZED_ROW(Severity.WARNING, "A partition reaches 100,000 cells or 100 MB."),
    SKEWED_ROWS(Severity.WARNING, "One partition is far larger than most."),
    NUMBERS_AS_TEXT(Severity.WARNING, "Text does not sort as the numbers or times that it holds."),
    FULL_SCAN(Severity.WARNING, "The query asks every node."),
    CHURN(Severity.WARNING, "A read passes over what has expired."),
    FAN_OUT(Severity.WARNING, "One write changes many entries of a view."),
    HOT_ROW(Severity.WARNING, "One partition takes more requests than its nodes can serve."),
    SUSPECT_KEY(Severity.WARNING, "The key may not tell records apart."),
    FEW_PARTITIONS(Severity.WARNING, "The partition key has only a few values."),
    UNBOUNDED_COLLECTION(Severity.WARNING, "A collection grows for ever."),
    QUEUE(Severity.WARNING, "A partition is used as a queue, so reads pass over tombstones."),
    WIDE_BATCH(Severity.WARNING, "A batch writes to many partitions."),
    UNPAGED_SORT(Severity.WARNING, "The query fails unless paging is turned off for it."),
    TUPLE_RANGE(Severity.WARNING, "A range of a tuple is not a range of the table's order."),
    STALE_COPY(Severity.WARNING, "No write maintains a copy."),
    NOT_JUDGED(
        Severity.NOTE,
        "The statement is of a kind that is not judged, or the row has no known size.");

    private final Severity severity;
    private final String summary;

    Code(Severity severity, String summary) {
      this.severity = severity;
      this.summary = summary;
    }

    /** Returns the code that is written so, in any case. */
    public static Optional<Code> named(String text) {
      return Stream.of(values())
          .filter(code -> Ascii.equalsIgnoreCase(code.toString(), text))
          .findFirst();
    }

    /** Returns how much each finding of this kind matters. */
    public Severity severity() {
      return severity;
    }

    /** Returns what it means, in one sentence. */
    public String summary() {
      return summary;
    }

    /** Returns the code as it is written: {@code lost-records}. */
    @Override
    public String toString() {
      return Ascii.toLowerCase(name()).replace('_', '-');
    }
  }

  /** Returns where its statement, or else its family, is written. */
  public Optional<Place> placeIn(Model model) {
    return Optional.ofNullable(place)
        .or(() -> Optional.ofNullable(family).flatMap(model.bound()::placeOf));
  }

  /** Returns whether this is sure to hurt. */
  public boolean isError() {
    return code.severity == Severity.ERROR;
  }

  /** Returns "error", "warning" or "note". */
  public String severity() {
    return code.severity.toString();
  }

  /**
   * Returns the statements that correct it, or an empty string if only words can say what to do.
   */
  public String fix() {
    return advice.fix();
  }

  /** Returns it as {@code check} prints it, after its file, line and column. */
  public String describeIn(Model model) {
    return placeIn(model).map(at -> at + ": ").orElse("") + this;
  }

  @Override
  public String toString() {
    return severity()
        + "["
        + code
        + "] "
        + (family == null ? "" : family.name() + ": ")
        + message
        + advice;
  }
}
