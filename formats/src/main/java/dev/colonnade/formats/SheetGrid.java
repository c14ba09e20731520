package dev.colonnade.formats;

import com.google.common.base.Strings;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.text.Accents;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellAddress;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** One sheet of a workbook, whose cells read as the sheet shows them. */
final class SheetGrid implements Grid {

  private final XlsxFile workbook;
  private final FileOptions options;
  private final Map<String, NumberFormat> formats = new HashMap<>();
  private final List<Sheet> others = new ArrayList<>();
  private final Sheet sheet;
  private long titleRows;

  /** The first cell that was found to the right of the table. */
  private volatile @Nullable CellAddress aside;

  private SheetGrid(XlsxFile workbook, FileOptions options, Collection<String> wanted) {
    this.workbook = workbook;
    this.options = options;
    this.sheet = options.sheet != null ? sheetNamed(options.sheet) : likeliestSheet(wanted);
  }

  static SheetGrid open(Path file, FileOptions options, Collection<String> wanted)
      throws IOException {
    XlsxFile workbook = new XlsxFile(file, Runtime.getRuntime().maxMemory());
    try {
      return new SheetGrid(workbook, options, wanted);
    } catch (RuntimeException e) {
      workbook.close();
      throw e;
    }
  }

  private Sheet sheetNamed(String name) {
    return workbook.sheets().stream()
        .filter(each -> each.getName().strip().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "it has no sheet " + Values.describe(name),
                    Wording.suggest(name, namesOf(workbook.sheets()))));
  }

  /** Returns the first of the visible sheets that have most of the wanted headers. */
  private Sheet likeliestSheet(Collection<String> wanted) {
    Map<Sheet, Integer> scores = new LinkedHashMap<>();
    for (Sheet each : workbook.sheets()) {
      List<List<String>> rows =
          each.getVisibility() == SheetVisibility.VISIBLE ? firstRowsOf(each) : List.of();
      // A cover or a page of notes has no two rows with several cells.
      boolean isTable = rows.stream().filter(row -> row.size() > 1).count() > 1;
      rows.stream()
          .mapToInt(row -> HeaderMatcher.countAlike(row, wanted))
          .max()
          .ifPresent(matches -> scores.put(each, 2 * matches + (isTable ? 1 : 0)));
    }
    Sheet chosen =
        scores.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElseGet(() -> XlsxFile.call(() -> workbook.sheets().get(0)));
    others.addAll(scores.keySet());
    others.remove(chosen);
    return chosen;
  }

  /** Returns the filled cells of those that have any. */
  private static List<List<String>> firstRowsOf(Sheet sheet) {
    return XlsxFile.call(
        () -> {
          try (Stream<Row> rows = sheet.openStream()) {
            return rows.limit(SEARCHED_LINES)
                .map(
                    row ->
                        row.stream()
                            .filter(Objects::nonNull)
                            .map(Cell::getText)
                            .filter(text -> !text.isEmpty())
                            .toList())
                .filter(cells -> !cells.isEmpty())
                .toList();
          }
        });
  }

  private static List<String> namesOf(List<Sheet> sheets) {
    return Lists.transform(sheets, each -> Wording.excerpt(each.getName()));
  }

  @Override
  public Iterable<Opening> openings() {
    List<Opening> openings = new ArrayList<>();
    try (SheetLines lines = new SheetLines(-1)) {
      for (int i = 0; openings.size() < SEARCHED_LINES && lines.hasNext(); i++) {
        Line line = lines.next();
        if (line.number() >= options.headerLine) {
          openings.add(new Opening(List.of(new Start(line, ',', i, line.number())), null));
        }
      }
    }
    return openings;
  }

  @Override
  public Lines under(Header header) {
    titleRows = header.above();
    SheetLines lines = new SheetLines(header.names().size());
    Iterators.advance(lines, header.start().offset() + (header.isRecord() ? 0 : 1));
    return lines;
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!others.isEmpty()) {
      notes.add(
          "read the sheet "
              + Values.describe(sheet.getName())
              + "; WITH sheet = '…' chooses among the others: "
              + Wording.list(namesOf(others)));
    }
    if (aside != null) {
      notes.add("skipped the cells to the right of the table, from " + aside + " on");
    }
    return notes;
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }

  /** Rows that are padded or cut to a width; with -1, each ends at its own last cell. */
  private final class SheetLines extends AbstractIterator<Line> implements Lines {
    private final Stream<Row> stream = XlsxFile.call(sheet::openStream);
    private final Iterator<Row> rows = stream.iterator();
    private final MergedCells merged = new MergedCells(workbook.mergesOf(sheet));
    private final int width;
    private long number;

    SheetLines(int width) {
      this.width = width;
    }

    @Override
    protected @Nullable Line computeNext() {
      if (!XlsxFile.call(rows::hasNext)) {
        return endOfData();
      }
      Row row = rows.next();
      number = Math.max(number + 1, row.getRowNum());
      List<String> cells =
          new ArrayList<>(
              Collections.nCopies(width < 0 ? Math.max(1, row.getCellCount()) : width, ""));
      BitSet exact = new BitSet();
      for (Cell cell : merged.cellsOf(row)) {
        while (width < 0 && cells.size() <= cell.getColumnIndex()) {
          cells.add("");
        }
        if (cell.getColumnIndex() < cells.size()) {
          cells.set(cell.getColumnIndex(), textOf(cell));
          exact.set(cell.getColumnIndex(), isExact(cell));
        } else if (aside == null && number > titleRows && !cell.getText().isEmpty()) {
          aside = cell.getAddress();
        }
      }
      if (cells.stream().allMatch(String::isEmpty)) {
        exact.clear();
      }
      return new Line(number, cells, exact, exact);
    }

    private String textOf(Cell cell) {
      String raw = Strings.nullToEmpty(cell.getRawValue());
      if (cell.getFormula() != null
          && (cell.getRawValue() == null
              || (workbook.isUncalculated() && (raw.isEmpty() || raw.equals("0"))))) {
        throw new InvalidInputException(
            "cell "
                + cell.getAddress()
                + " has a formula, and the workbook does not have its result",
            "open it in a spreadsheet program, and save it again");
      } else if (cell.getValue() instanceof BigDecimal value) {
        try {
          return formats
              .computeIfAbsent(
                  NumberFormat.codeOf(cell.getDataFormatId(), cell.getDataFormatString()),
                  NumberFormat::new)
              .show(value, cell::asDate);
        } catch (ArithmeticException | DateTimeException e) {
          throw new InvalidInputException(
              "cell " + cell.getAddress() + " has a number that its format cannot show",
              "correct it");
        }
      }
      String text = SheetText.decode(cell.getText());
      return options.normalizes && !workbook.isOurs() ? Accents.compose(text) : text;
    }

    /** Typed text is trimmed. A spreadsheet does not store the apostrophe that guards a formula. */
    private boolean isExact(Cell cell) {
      return cell.getValue() instanceof String text
          ? workbook.isOurs() || text.startsWith("'")
          : cell.getValue() != null;
    }

    @Override
    public void close() {
      stream.close();
    }
  }
}
