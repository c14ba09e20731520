package dev.colonnade.modeler;

import com.google.common.base.Ascii;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.modeler.model.Query;
import dev.colonnade.schema.QualifiedName;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A fault, or a likely one.
 *
 * @param family the family, view or entity that it is about
 * @param message what is wrong, and why that matters
 * @param fix statements that mend it
 * @param query the query that it is about, if any
 */
public record Finding(
    Code code, QualifiedName family, String message, String fix, @Nullable Query query) {
  Finding(Code code, QualifiedName family, String message, String fix) {
    this(code, family, message, fix, null);
  }

  /** The kinds of finding. The first two are errors, and the others warnings. */
  public enum Code {
    LOST_RECORDS,
    UNSERVED_QUERY,
    UNBOUNDED_ROW,
    OVERSIZED_ROW,
    SKEWED_ROWS,
    NUMBERS_AS_TEXT,
    FULL_SCAN,
    CHURN,
    FAN_OUT,
    SUSPECT_KEY;

    /** Returns the code as it is written: {@code lost-records}. */
    @Override
    public String toString() {
      return Ascii.toLowerCase(name()).replace('_', '-');
    }
  }

  /** Returns where its query, or else its family, is written. */
  public Optional<Place> placeIn(Model model) {
    return query != null ? Optional.of(query.statement().place()) : model.placeOf(family);
  }

  /** Returns whether this is sure to hurt. */
  public boolean isError() {
    return code == Code.LOST_RECORDS || code == Code.UNSERVED_QUERY;
  }

  /** Returns "error" or "warning". */
  public String severity() {
    return isError() ? "error" : "warning";
  }

  @Override
  public String toString() {
    return severity()
        + "["
        + code
        + "] "
        + family.name()
        + ": "
        + message
        + "\n  fix:\n"
        + fix.indent(4).stripTrailing();
  }
}
