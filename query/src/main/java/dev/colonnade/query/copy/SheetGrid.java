package dev.colonnade.query.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.query.text.Accents;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellAddress;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** One sheet of a workbook, whose cells read as the sheet shows them. */
final class SheetGrid implements Grid {
  /** What a program that computes no formulas puts in a workbook. */
  private static final Pattern UNCALCULATED = Pattern.compile("fullCalcOnLoad=\"(1|true)\"");

  private static final int LONGEST_INDEX = 1 << 20;

  private final ReadableWorkbook workbook;
  private final boolean isUncalculated;
  private final FileOptions options;
  private final Map<String, CellFormat> formats = new HashMap<>();
  private final List<Sheet> others = new ArrayList<>();
  private final Sheet sheet;
  private long titleRows;

  /** The first cell that was found to the right of the table. */
  private volatile @Nullable CellAddress aside;

  private SheetGrid(
      ReadableWorkbook workbook,
      boolean isUncalculated,
      FileOptions options,
      Collection<String> wanted) {
    this.options = options;
    this.workbook = workbook;
    this.isUncalculated = isUncalculated;
    this.sheet =
        options.sheet != null ? sheetNamed(options.sheet) : likeliestSheet(List.copyOf(wanted));
  }

  static SheetGrid open(Path file, FileOptions options, Collection<String> wanted)
      throws IOException {
    boolean hasStyles;
    boolean isUncalculated;
    try (SeekableByteChannel bytes = Files.newByteChannel(file)) {
      try (ZipFile zip = ZipFile.builder().setSeekableByteChannel(bytes).get()) {
        Archives.checkParts(zip);
        hasStyles = zip.getEntry("xl/styles.xml") != null;
        ZipArchiveEntry index = zip.getEntry("xl/workbook.xml");
        isUncalculated =
            index != null
                && UNCALCULATED
                    .matcher(new String(zip.getInputStream(index).readNBytes(LONGEST_INDEX), UTF_8))
                    .find();
      } catch (IOException e) {
        throw damaged();
      }
    }
    ReadableWorkbook workbook =
        library(() -> new ReadableWorkbook(file.toFile(), new ReadingOptions(hasStyles, false)));
    try {
      return new SheetGrid(workbook, isUncalculated, options, wanted);
    } catch (RuntimeException e) {
      workbook.close();
      throw e;
    }
  }

  /** The library fails in many ways on a workbook that it cannot read. */
  private static <T> T library(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw damaged();
    }
  }

  private static InvalidInputException damaged() {
    return new InvalidInputException(
        "it is not an .xlsx workbook that can be read",
        "save it again as an ordinary .xlsx with no password, or as CSV; if it is CSV already, say"
            + " WITH format = 'csv'");
  }

  private Sheet sheetNamed(String name) {
    return workbook
        .getSheets()
        .filter(each -> each.getName().strip().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "it has no sheet " + Values.describe(name),
                    Wording.suggest(name, namesOf(workbook.getSheets().toList()))));
  }

  private Sheet likeliestSheet(List<String> wanted) {
    Sheet headed = null;
    for (Sheet each :
        workbook
            .getSheets()
            .filter(each -> each.getVisibility() == SheetVisibility.VISIBLE)
            .toList()) {
      try (Stream<Row> rows = library(each::openStream)) {
        List<String> cells =
            library(
                () ->
                    rows.limit(SEARCHED_LINES)
                        .flatMap(Row::stream)
                        .filter(Objects::nonNull)
                        .map(Cell::getText)
                        .filter(text -> !text.isEmpty())
                        .toList());
        if (!cells.isEmpty()) {
          others.add(each);
        }
        if (headed == null
            && wanted.stream().anyMatch(name -> Gradebook.findAlike(cells, name).isPresent())) {
          headed = each;
        }
      }
    }
    Sheet chosen =
        headed != null
            ? headed
            : others.isEmpty() ? library(workbook::getFirstSheet) : others.get(0);
    others.remove(chosen);
    return chosen;
  }

  private static List<String> namesOf(List<Sheet> sheets) {
    return Lists.transform(sheets, each -> Wording.excerpt(each.getName()));
  }

  @Override
  public Iterable<Opening> openings() {
    List<Opening> openings = new ArrayList<>();
    try (SheetLines lines = new SheetLines(-1)) {
      while (openings.size() < SEARCHED_LINES && lines.hasNext()) {
        openings.add(new Opening(List.of(new Start(lines.next(), ',', openings.size())), null));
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

  /** Rows that are padded or cut to a width, unless that is negative. */
  private final class SheetLines extends AbstractIterator<Line> implements Lines {
    private final Stream<Row> stream = library(sheet::openStream);
    private final Iterator<Row> rows = stream.iterator();
    private final int width;
    private long number;

    SheetLines(int width) {
      this.width = width;
    }

    @Override
    protected @Nullable Line computeNext() {
      if (!library(rows::hasNext)) {
        return endOfData();
      }
      Row row = rows.next();
      number = Math.max(number + 1, row.getRowNum());
      List<String> cells =
          new ArrayList<>(Collections.nCopies(width < 0 ? row.getCellCount() : width, ""));
      BitSet exact = new BitSet();
      for (Cell cell : Iterables.filter(row, Objects::nonNull)) {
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
              || (isUncalculated && (raw.isEmpty() || raw.equals("0"))))) {
        throw new InvalidInputException(
            "cell "
                + cell.getAddress()
                + " has a formula, and the workbook does not have its result",
            "open it in a spreadsheet program, and save it again");
      } else if (cell.getValue() instanceof BigDecimal value) {
        try {
          return formats
              .computeIfAbsent(
                  CellFormat.codeOf(cell.getDataFormatId(), cell.getDataFormatString()),
                  CellFormat::new)
              .show(value, cell::asDate);
        } catch (ArithmeticException | DateTimeException e) {
          throw new InvalidInputException(
              "cell " + cell.getAddress() + " has a number that its format cannot show",
              "correct it");
        }
      }
      return SheetText.decode(
          options.normalizes ? Accents.compose(cell.getText()) : cell.getText());
    }

    private static boolean isExact(Cell cell) {
      return cell.getValue() instanceof String text
          ? cell.getType() == CellType.STRING && SheetText.isMeantAsIs(text)
          : cell.getValue() != null;
    }

    @Override
    public void close() {
      stream.close();
    }
  }
}
