package dev.colonnade.formats;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Joiner;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.cells.CellForm;
import dev.colonnade.formats.cells.CellParser;
import dev.colonnade.formats.grid.Header;
import dev.colonnade.formats.grid.HeaderMatcher;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Field;
import dev.colonnade.values.Values;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that {@code unpivot} turns into records, each with the value of its header. */
final class UnpivotedColumns {
  private final Header header;
  private final @Nullable List<String> listed;
  private final Field headerField;
  private final Map<Integer, Object> columns = new LinkedHashMap<>();

  UnpivotedColumns(ColumnMapping matched, Layout layout, FieldSources sources, CellParser parser) {
    this.header = matched.header();
    this.listed = sources.unpivotedHeaders;
    this.headerField = layout.fields().get(sources.unpivot.get(0));
    Set<Object> seen = new HashSet<>();
    for (int column : matched.unmatched()) {
      String name = header.names().get(column);
      String spelling = listed == null ? name : HeaderMatcher.findAlike(listed, name).orElse(null);
      if (spelling != null && header.line().form(column) == CellForm.ERROR) {
        throw new InvalidInputException(
            "the header of column " + (column + 1) + " is the error " + Wording.excerpt(name),
            "correct it, or list the columns to take WITH headers = […]");
      }
      Object value = spelling == null ? null : parser.parse(spelling, CellForm.BARE, headerField);
      if (value != null && !seen.add(value)) {
        throw new InvalidInputException(
            "two columns have the header " + Values.describe(name), "rename one");
      } else if (value != null) {
        columns.put(column, value);
      }
    }
    for (String name : requireNonNullElse(listed, List.<String>of())) {
      if (HeaderMatcher.findAlike(header.names(), name).isEmpty()) {
        throw new InvalidInputException(
            "the header has no " + Values.describe(name), Wording.suggest(name, header.names()));
      }
    }
    if (columns.isEmpty()) {
      throw new InvalidInputException(
          "no header is left to unpivot",
          "a gradebook has a column for each " + headerField.name());
    }
  }

  Map<Integer, Object> columns() {
    return columns;
  }

  /** A first column may go without a header, as the index of a data frame does. */
  void checkHeaded(List<String> cells) {
    for (int i = 1; listed == null && i < Math.min(cells.size(), header.names().size()); i++) {
      if (header.names().get(i).isEmpty() && !cells.get(i).isBlank()) {
        throw new InvalidInputException(
            "column " + (i + 1) + " has a value but no header",
            "give it one, or list the columns to take WITH headers = […]");
      }
    }
  }

  /** Returns the refusal of a cell with its column, which may itself be what is wrong. */
  InvalidInputException blame(InvalidInputException refusal, int column) {
    String name = header.names().get(column);
    String otherwise =
        "if "
            + Values.describe(name)
            + " is no "
            + headerField.name()
            + ", list the columns to take WITH headers = […]";
    return new InvalidInputException(
            refusal.problem(),
            listed != null
                ? refusal.help()
                : Joiner.on('\n').skipNulls().join(refusal.help(), otherwise))
        .at("under " + Values.describe(name));
  }
}
