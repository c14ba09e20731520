package dev.colonnade.formats.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.text.Accents;
import dev.colonnade.internal.load.BulkLoad;
import dev.colonnade.values.Values;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How a file is written, as its name and the options of a statement say. */
public final class FileOptions {
  /** What is done with the file. */
  public enum Use {
    IMPORT("COPY FROM"),
    EXPORT("COPY TO"),
    SELECT("SELECT FROM");

    private final String words;

    Use(String words) {
      this.words = words;
    }
  }

  /** What the first number of a duration such as 59:58 counts. */
  public enum DurationFormat {
    MINUTES("m:ss"),
    HOURS("h:mm");

    private final String written;

    DurationFormat(String written) {
      this.written = written;
    }

    @Override
    public String toString() {
      return written;
    }
  }

  private static final Set<String> OTHER_WORKBOOKS = Set.of("xls", "xlsb", "ods", "numbers");
  private static final Set<String> OTHER_ARCHIVES =
      Set.of("zip", "bz2", "xz", "zst", "tgz", "tar", "7z");

  public final Settings settings;
  public final Use use;
  public final FileFormat format;
  public final boolean isGzipped;
  public final @Nullable Character delimiter;
  public final Charset encoding;

  /** Whether the file has a header line; null if nothing says. */
  public final @Nullable Boolean header;

  /** The line of the header; 0 if no option gives it. */
  public final int headerLine;

  /** Null if no option says. */
  public final @Nullable Escaping escape;

  public final @Nullable String sheet;
  public final @Nullable String table;
  public final @Nullable DurationFormat durationFormat;
  public final @Nullable Character decimalMark;
  public final DateStyle dates;

  /** What may stand before or after a number, and is dropped. */
  public final List<String> units;

  public final List<String> nullTexts;

  /** Whether accents that are marks of their own are joined to their letters. */
  public final boolean normalizes;

  public final BulkLoad.Duplicates duplicates;

  /** How many lines at the end are not data. */
  public final long footer;

  /** A line that is named by one of these is not data. In any case. */
  public final Set<String> skipped = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** A line that is named by one of these is data, whatever it looks like. In any case. */
  public final Set<String> kept = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** {@code file} is empty for a standard stream. */
  public FileOptions(String file, Use use, Settings settings) {
    this.settings = settings;
    this.use = use;
    isGzipped = extensionOf(file).equals("gz");
    String extension =
        extensionOf(isGzipped ? file.substring(0, file.length() - ".gz".length()) : file);
    FileFormat named = settings.choice("format", List.of(FileFormat.values()));
    format = named != null ? named : formatOf(extension);
    if (isGzipped && format == FileFormat.XLSX) {
      throw new InvalidInputException("a workbook is compressed already", "do without the .gz");
    }
    settings.checkNames(format.options(use), use.words + " a " + format + " file");
    boolean isExport = use == Use.EXPORT;
    Character usual =
        isExport && extension.equals("tsv")
            ? (Character) '\t'
            : format.isVerbatim() ? (Character) ',' : null;
    delimiter = settings.has("delimiter") ? settings.read("delimiter", this::delimiterOf) : usual;
    encoding = requireNonNullElse(settings.read("encoding", this::charsetOf), UTF_8);
    if (isExport && !encoding.canEncode()) {
      throw settings
          .placeOf("encoding")
          .error(encoding + " can be read but not written", "leave the encoding at UTF-8");
    }
    headerLine = isExport ? 0 : requireNonNullElse(settings.read("header", this::lineOf), 0);
    header = headerLine > 0 ? Boolean.TRUE : settings.flag("header");
    escape = settings.read("escape", literal -> Escaping.named(settings.text(literal), isExport));
    sheet = settings.read("sheet", settings::text);
    table = settings.read("table", settings::text);
    durationFormat = settings.choice("duration_format", List.of(DurationFormat.values()));
    decimalMark = settings.choice("decimal", List.of('.', ','));
    DateStyle.Epoch epoch = settings.choice("epoch", List.of(DateStyle.Epoch.values()));
    dates =
        new DateStyle(
            settings.choice("date_order", List.of(DateStyle.Order.values())),
            settings.read("date_format", literal -> DateStyle.patternOf(settings.text(literal))),
            epoch == null && format == FileFormat.CQLSH ? DateStyle.Epoch.MILLISECONDS : epoch);
    normalizes = requireNonNullElse(settings.flag("normalize"), !format.isVerbatim());
    units = labels("unit");
    nullTexts = cellTexts("null");
    duplicates =
        requireNonNullElse(
            settings.choice(
                "duplicates",
                List.of(
                    BulkLoad.Duplicates.ERROR,
                    BulkLoad.Duplicates.FIRST,
                    BulkLoad.Duplicates.LAST)),
            BulkLoad.Duplicates.ERROR);
    footer =
        requireNonNullElse(
            settings.read("footer", literal -> settings.literals().readCount(literal, 0, "footer")),
            0L);
    skipped.addAll(labels("skip"));
    kept.addAll(labels("keep"));
  }

  /** Returns how quotes and the like are written in a cell. */
  public Escaping escaping() {
    return escape != null
        ? escape
        : format == FileFormat.CQLSH
            ? Escaping.BACKSLASH
            : format == FileFormat.DSBULK ? Escaping.WITHIN_QUOTES : Escaping.DOUBLING;
  }

  /** Returns whether the file has a header line, where the lines themselves do not tell. */
  public boolean expectsHeader() {
    return requireNonNullElse(header, format != FileFormat.CQLSH);
  }

  /**
   * Returns false if the option {@code header} puts the header elsewhere, or says there is none.
   */
  public boolean allowsHeader(long line) {
    return expectsHeader() && (headerLine == 0 || headerLine == line);
  }

  /** Returns whether the file is a gradebook. */
  public boolean unpivots() {
    return settings.has("unpivot");
  }

  public boolean isNull(String text) {
    return !nullTexts.isEmpty() && nullTexts.stream().anyMatch(text::equalsIgnoreCase);
  }

  private static String extensionOf(String file) {
    return Ascii.toLowerCase(com.google.common.io.Files.getFileExtension(file));
  }

  private static FileFormat formatOf(String extension) {
    if (OTHER_WORKBOOKS.contains(extension) || OTHER_ARCHIVES.contains(extension)) {
      throw new InvalidInputException(
          "." + extension + " files are neither read nor written",
          OTHER_WORKBOOKS.contains(extension)
              ? "use .xlsx or CSV, which every spreadsheet opens and saves"
              : "use .gz; or pack and unpack with another program, through STDIN or STDOUT if you"
                  + " like");
    }
    return FileFormat.ofExtension(extension);
  }

  /** Returns the texts of an option, with their accents as those of the cells will be. */
  private List<String> cellTexts(String option) {
    return settings.texts(option).stream()
        .map(text -> normalizes ? Accents.compose(text) : text)
        .toList();
  }

  private List<String> labels(String option) {
    List<String> labels = cellTexts(option).stream().map(String::strip).toList();
    if (labels.contains("")) {
      throw settings
          .placeOf(option)
          .error(option + " cannot be empty", "give the text that is in the file");
    }
    return labels;
  }

  /** Returns 0 for true and false. */
  private int lineOf(Literal header) {
    return settings.literals().read(header) instanceof Long
        ? Ints.saturatedCast(settings.literals().readCount(header, 1, "header"))
        : 0;
  }

  private char delimiterOf(Literal literal) {
    String text = settings.text(literal);
    if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
      return '\t';
    } else if (text.length() != 1 || "\"\r\n".contains(text)) {
      throw new InvalidInputException(
          "a delimiter is one character, and no quote or line break",
          "write ';', for example, or 'tab'");
    }
    return text.charAt(0);
  }

  private Charset charsetOf(Literal literal) {
    try {
      return Charset.forName(settings.text(literal));
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(
          "no encoding is named " + Values.describe(settings.text(literal)),
          "usual ones are 'UTF-8', 'windows-1252' and 'UTF-16'");
    }
  }
}
