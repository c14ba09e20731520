package dev.colonnade.formats.grid;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.xlsx.Sheet;
import dev.colonnade.formats.xlsx.SheetCell;
import dev.colonnade.formats.xlsx.SheetRows;
import dev.colonnade.formats.xlsx.XlsxFile;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The part of a workbook that is read.
 *
 * @param table null for the whole sheet
 * @param notes what else could have been chosen
 */
record SheetChoice(Sheet sheet, Sheet.@Nullable Table table, List<String> notes) {
  /** Takes what the options name; or else the first with the most of the {@code wanted} headers. */
  static SheetChoice in(XlsxFile workbook, FileOptions options, Collection<String> wanted) {
    List<Sheet> sheets =
        options.sheet == null
            ? workbook.sheets()
            : List.of(named("sheet", options.sheet, workbook.sheets(), Sheet::name));
    if (options.table != null) {
      Map<Sheet.Table, Sheet> tables = new LinkedHashMap<>();
      sheets.forEach(sheet -> sheet.tables().forEach(table -> tables.put(table, sheet)));
      Sheet.Table table = named("table", options.table, tables.keySet(), Sheet.Table::name);
      return new SheetChoice(requireNonNull(tables.get(table)), table, List.of());
    }
    List<String> notes = new ArrayList<>();
    Sheet sheet = sheets.size() == 1 ? sheets.get(0) : likeliest(sheets, wanted, notes);
    // A table is passed over only for a header outside it that has more of the fields.
    Sheet.Table table =
        sheet.tables().stream()
            .filter(each -> options.allowsHeader(each.range().firstRow()))
            .max(Comparator.comparingInt(each -> matchesIn(each, wanted)))
            .filter(best -> matchesIn(best, wanted) >= matchesIn(firstRowsOf(sheet), wanted))
            .orElse(null);
    if (table != null && sheet.tables().size() > 1) {
      notes.add(note("table", table, sheet.tables(), Sheet.Table::name));
    }
    return new SheetChoice(sheet, table, notes);
  }

  private static <T> T named(
      String kind, String name, Collection<T> all, Function<T, String> nameOf) {
    return all.stream()
        .filter(each -> nameOf.apply(each).strip().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "it has no " + kind + " " + Values.describe(name),
                    all.isEmpty()
                        ? "take out the option"
                        : Wording.suggest(
                            name, all.stream().map(nameOf).map(Wording::excerpt).toList())));
  }

  private static Sheet likeliest(
      List<Sheet> sheets, Collection<String> wanted, List<String> notes) {
    Map<Sheet, Integer> scores = new LinkedHashMap<>();
    for (Sheet sheet : sheets) {
      List<List<String>> rows = sheet.isVisible() ? firstRowsOf(sheet) : List.of();
      if (!rows.isEmpty()) {
        int matches =
            sheet.tables().stream()
                .mapToInt(table -> matchesIn(table, wanted))
                .reduce(matchesIn(rows, wanted), Math::max);
        // A cover or a page of notes has no two rows with several cells.
        boolean hasRecords =
            !sheet.tables().isEmpty() || rows.stream().filter(row -> row.size() > 1).count() > 1;
        scores.put(sheet, 2 * matches + (hasRecords ? 1 : 0));
      }
    }
    Sheet chosen =
        scores.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse(sheets.get(0));
    if (scores.size() > 1) {
      notes.add(note("sheet", chosen, scores.keySet(), Sheet::name));
    }
    return chosen;
  }

  private static <T> String note(
      String kind, T chosen, Collection<T> all, Function<T, String> nameOf) {
    return "read the "
        + kind
        + " "
        + Values.describe(nameOf.apply(chosen))
        + "; WITH "
        + kind
        + " = '…' chooses among the others: "
        + Wording.list(
            all.stream()
                .filter(each -> !each.equals(chosen))
                .map(nameOf)
                .map(Wording::excerpt)
                .toList());
  }

  private static int matchesIn(Sheet.Table table, Collection<String> wanted) {
    return HeaderMatcher.countAlike(table.columns(), wanted);
  }

  private static int matchesIn(List<List<String>> rows, Collection<String> wanted) {
    return rows.stream().mapToInt(row -> HeaderMatcher.countAlike(row, wanted)).max().orElse(0);
  }

  private static List<List<String>> firstRowsOf(Sheet sheet) {
    try (SheetRows rows = sheet.preview()) {
      return Streams.stream(rows)
          .limit(Grid.SEARCHED_LINES)
          .map(
              row ->
                  row.cells().stream()
                      .map(SheetCell::text)
                      .filter(text -> !text.isEmpty())
                      .toList())
          .filter(cells -> !cells.isEmpty())
          .toList();
    }
  }
}
