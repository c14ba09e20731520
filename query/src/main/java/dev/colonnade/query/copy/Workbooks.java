package dev.colonnade.query.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;

/** Opens .xlsx files, after checking that they are within the limits. */
final class Workbooks {
  /**
   * An open workbook.
   *
   * @param isUncalculated whether it is from a program that computes no formulas
   */
  record Book(ReadableWorkbook content, boolean isUncalculated) {}

  private static final Pattern UNCALCULATED = Pattern.compile("fullCalcOnLoad=\"(1|true)\"");
  private static final int LONGEST_INDEX = 1 << 20;

  /** A plain shared string has four tags, and takes 52 bytes of heap besides its text. */
  private static final int HEAP_BYTES_A_TAG = 13;

  private Workbooks() {}

  /** The library keeps the shared strings in memory, where they may take {@code mostBytes}. */
  static Book open(Path file, long mostBytes) throws IOException {
    boolean hasStyles;
    boolean isUncalculated;
    try (SeekableByteChannel bytes = Files.newByteChannel(file)) {
      try (ZipFile zip = ZipFile.builder().setSeekableByteChannel(bytes).get()) {
        Archives.checkParts(zip);
        for (ZipArchiveEntry part : Collections.list(zip.getEntries())) {
          if (Ascii.toLowerCase(part.getName()).endsWith("sharedstrings.xml")) {
            checkSharedStrings(zip, part, mostBytes);
          }
        }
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
    return new Book(
        call(() -> new ReadableWorkbook(file.toFile(), new ReadingOptions(hasStyles, false))),
        isUncalculated);
  }

  private static void checkSharedStrings(ZipFile zip, ZipArchiveEntry part, long mostBytes)
      throws IOException {
    long heapBytes = 0;
    boolean isInTag = false;
    byte[] buffer = new byte[1 << 16];
    try (InputStream xml = zip.getInputStream(part)) {
      for (int n = xml.read(buffer); n >= 0; n = xml.read(buffer)) {
        for (int i = 0; i < n; i++) {
          heapBytes += buffer[i] == '<' ? HEAP_BYTES_A_TAG : isInTag ? 0 : 1;
          isInTag = buffer[i] == '<' || (isInTag && buffer[i] != '>');
        }
      }
    }
    if (heapBytes > mostBytes) {
      throw new InvalidInputException(
          "its distinct texts need "
              + Wording.number(heapBytes >> 20)
              + " MiB of memory, and the limit is "
              + Wording.number(mostBytes >> 20)
              + " MiB, half of the heap",
          "save the sheet as CSV, which can be of any size; or allow more, as in JAVA_OPTS=-Xmx"
              + (1 + (3 * heapBytes >> 30))
              + "g");
    }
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
}
