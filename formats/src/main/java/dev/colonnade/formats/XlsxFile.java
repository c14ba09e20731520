package dev.colonnade.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Closer;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.reader.CellRangeAddress;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;

/**
 * An open workbook. Each of its parts is scanned first, to hold it to the limits and to find what
 * the library does not tell.
 */
final class XlsxFile implements Closeable {
  private static final Pattern UNCALCULATED = Pattern.compile("fullCalcOnLoad=\"(1|true)\"");
  private static final Pattern RELATIONSHIP =
      Pattern.compile("Relationship(?=[^>]*\\sId=\"([^\"]*)\")[^>]*\\sTarget=\"([^\"]*)\"");
  private static final Pattern MERGE =
      Pattern.compile("mergeCell ref=\"([A-Z]{1,3}\\d{1,7}:[A-Z]{1,3}\\d{1,7})\"");
  private static final Pattern ARRAY_FORMULA =
      Pattern.compile("(<(?:\\w+:)?f\\b[^<>]*?) t=\"array\"");

  /**
   * The library searches all array formulas for each cell, so with more it reads a copy without.
   */
  private static final int MOST_ARRAY_FORMULAS = 20;

  private static final int CHUNK = 1 << 16;
  private static final int LONGEST_TAG = 1000;

  /** A plain shared string has four tags, and takes 52 bytes of heap besides its text. */
  private static final int HEAP_BYTES_A_TAG = 13;

  private final Closer closer = Closer.create();
  private final ReadableWorkbook workbook;
  private final Map<String, String> partOfSheet = new HashMap<>();
  private final ListMultimap<String, CellRangeAddress> mergesOfPart = ArrayListMultimap.create();
  private boolean hasStyles;
  private boolean isUncalculated;
  private boolean isOurs;
  private long sharedStringBytes;
  private long arrayFormulas;

  /**
   * The library keeps the shared strings in memory, where they may take half of {@code heapBytes}.
   */
  XlsxFile(Path file, long heapBytes) throws IOException {
    try (SeekableByteChannel bytes = Files.newByteChannel(file)) {
      try {
        Archives.forEachPart(bytes, this::scan);
      } catch (IOException e) {
        throw damaged();
      }
    }
    if (sharedStringBytes > heapBytes / 2) {
      throw new InvalidInputException(
          "its distinct texts need "
              + Wording.number(sharedStringBytes >> 20)
              + " MiB of memory, and the limit is "
              + Wording.number(heapBytes >> 21)
              + " MiB, half of the heap",
          "save the sheet as CSV, which can be of any size; or allow more, as in JAVA_OPTS=-Xmx"
              + (1 + ((3 * sharedStringBytes) >> 30))
              + "g");
    }
    try {
      Path source = arrayFormulas > MOST_ARRAY_FORMULAS ? withPlainFormulas(file) : file;
      ReadingOptions reading = new ReadingOptions(hasStyles, false);
      workbook = closer.register(call(() -> new ReadableWorkbook(source.toFile(), reading)));
    } catch (IOException | RuntimeException e) {
      closer.close();
      throw e;
    }
  }

  private void scan(String path, InputStream xml) throws IOException {
    String part = nameOf(path);
    hasStyles |= part.equals("styles.xml");
    if (part.equals("sharedstrings.xml")) {
      measureSharedStrings(xml);
      return;
    }
    for (String tags = readTags(xml); !tags.isEmpty(); tags = readTags(xml)) {
      switch (part) {
        case "app.xml" -> isOurs |= tags.contains(">" + SheetOutput.APPLICATION + "</Application>");
        case "workbook.xml" -> isUncalculated |= UNCALCULATED.matcher(tags).find();
        case "workbook.xml.rels" ->
            RELATIONSHIP
                .matcher(tags)
                .results()
                .forEach(link -> partOfSheet.put(link.group(1), nameOf(link.group(2))));
        default -> scanSheet(part, tags);
      }
    }
  }

  /** A search for a word is far quicker than one for a pattern, so it goes first. */
  private void scanSheet(String part, String tags) {
    if (tags.contains("\"array\"")) {
      arrayFormulas += ARRAY_FORMULA.matcher(tags).results().count();
    }
    if (tags.contains("mergeCell")) {
      MERGE
          .matcher(tags)
          .results()
          .forEach(
              merge ->
                  mergesOfPart.put(part, call(() -> CellRangeAddress.valueOf(merge.group(1)))));
    }
  }

  private static String nameOf(String path) {
    return Ascii.toLowerCase(path.substring(path.lastIndexOf('/') + 1));
  }

  /** Returns the next chunk of a part, up to the end of a tag, with a character for each byte. */
  private static String readTags(InputStream xml) throws IOException {
    StringBuilder tags = new StringBuilder(new String(xml.readNBytes(CHUNK), ISO_8859_1));
    for (int next = xml.read(); next >= 0; next = xml.read()) {
      tags.append((char) next);
      if (next == '>' || tags.length() > CHUNK + LONGEST_TAG) {
        break;
      }
    }
    return tags.toString();
  }

  /** Returns a temporary copy in which array formulas are ordinary ones, with the same results. */
  private Path withPlainFormulas(Path file) throws IOException {
    Path copy = Files.createTempFile("colonnade-copy", ".xlsx");
    closer.register(() -> Files.delete(copy));
    try (SeekableByteChannel bytes = Files.newByteChannel(file);
        ZipOutputStream out =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
      out.setLevel(Deflater.BEST_SPEED);
      Archives.forEachPart(
          bytes,
          (path, xml) -> {
            out.putNextEntry(new ZipEntry(path));
            for (String tags = readTags(xml); !tags.isEmpty(); tags = readTags(xml)) {
              out.write(ARRAY_FORMULA.matcher(tags).replaceAll("$1").getBytes(ISO_8859_1));
            }
          });
    }
    return copy;
  }

  private void measureSharedStrings(InputStream xml) throws IOException {
    boolean isInTag = false;
    for (byte[] chunk = xml.readNBytes(CHUNK); chunk.length > 0; chunk = xml.readNBytes(CHUNK)) {
      for (byte each : chunk) {
        sharedStringBytes += each == '<' ? HEAP_BYTES_A_TAG : isInTag ? 0 : 1;
        isInTag = each == '<' || (isInTag && each != '>');
      }
    }
  }

  List<Sheet> sheets() {
    return workbook.getSheets().toList();
  }

  /** Returns the ranges of merged cells in a sheet. */
  List<CellRangeAddress> mergesOf(Sheet sheet) {
    return mergesOfPart.get(partOfSheet.getOrDefault(sheet.getId(), ""));
  }

  /** Returns whether it is an export, not saved again since, whose text is to be taken as it is. */
  boolean isOurs() {
    return isOurs;
  }

  /** Returns whether it is from a program that computes no formulas. */
  boolean isUncalculated() {
    return isUncalculated;
  }

  /** Calls the library, which fails in many ways on a workbook that it cannot read. */
  static <T> T call(Callable<T> library) {
    try {
      return library.call();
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

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
