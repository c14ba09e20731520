package dev.colonnade.query.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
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
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipFile;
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
  private static final int CHUNK = 1 << 16;
  private static final int LONGEST_TAG = 1000;

  /** A plain shared string has four tags, and takes 52 bytes of heap besides its text. */
  private static final int HEAP_BYTES_A_TAG = 13;

  private final ReadableWorkbook workbook;
  private final Map<String, String> partOfSheet = new HashMap<>();
  private final ListMultimap<String, CellRangeAddress> mergesOfPart = ArrayListMultimap.create();
  private boolean hasStyles;
  private boolean isUncalculated;
  private long sharedStringBytes;

  /**
   * The library keeps the shared strings in memory, where they may take half of {@code heapBytes}.
   */
  XlsxFile(Path file, long heapBytes) throws IOException {
    try (SeekableByteChannel bytes = Files.newByteChannel(file)) {
      try (ZipFile zip = ZipFile.builder().setSeekableByteChannel(bytes).get()) {
        Archives.forEachPart(zip, this::scan);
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
    workbook =
        call(() -> new ReadableWorkbook(file.toFile(), new ReadingOptions(hasStyles, false)));
  }

  private void scan(String path, InputStream xml) throws IOException {
    String part = nameOf(path);
    switch (part) {
      case "styles.xml" -> hasStyles = true;
      case "sharedstrings.xml" -> measureSharedStrings(xml);
      case "workbook.xml" -> find(xml, "fullCalc", UNCALCULATED, unused -> isUncalculated = true);
      case "workbook.xml.rels" ->
          find(
              xml,
              "Target",
              RELATIONSHIP,
              link -> partOfSheet.put(link.group(1), nameOf(link.group(2))));
      default ->
          find(
              xml,
              "mergeCell",
              MERGE,
              merge ->
                  mergesOfPart.put(part, call(() -> CellRangeAddress.valueOf(merge.group(1)))));
    }
  }

  private static String nameOf(String path) {
    return Ascii.toLowerCase(path.substring(path.lastIndexOf('/') + 1));
  }

  /** Searches the tags of a part. The pattern is tried only near {@code word}, which is quicker. */
  private static void find(
      InputStream xml, String word, Pattern pattern, Consumer<MatchResult> action)
      throws IOException {
    String rest = "";
    for (byte[] chunk = xml.readNBytes(CHUNK); chunk.length > 0; chunk = xml.readNBytes(CHUNK)) {
      String text = rest + new String(chunk, ISO_8859_1);
      int end = Math.max(text.lastIndexOf('>') + 1, text.length() - LONGEST_TAG);
      if (text.contains(word)) {
        pattern.matcher(text).region(0, end).results().forEach(action);
      }
      rest = text.substring(end);
    }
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
    workbook.close();
  }
}
