package dev.colonnade.formats.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The distinct texts of a workbook, packed into pages so that each takes 4 bytes besides its own.
 */
final class SharedStrings {
  private static final int PAGE = 256;

  private final List<byte[]> pages = new ArrayList<>();

  /** For each page, where each of its texts starts, and where the last ends. */
  private final List<int[]> bounds = new ArrayList<>();

  /** Reads them from their part. They may take half of {@code heapBytes}. */
  void load(XmlPart xml, long heapBytes) {
    long needed = 0;
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    int[] offsets = new int[PAGE + 1];
    for (int count = PAGE; count == PAGE; page.reset()) {
      for (count = 0; count < PAGE && xml.find("si"); count++) {
        byte[] text = xml.richText().getBytes(UTF_8);
        needed += Integer.BYTES + text.length;
        if (needed <= heapBytes / 2) {
          page.writeBytes(text);
          offsets[count + 1] = page.size();
        }
      }
      if (needed <= heapBytes / 2) {
        pages.add(page.toByteArray());
        bounds.add(Arrays.copyOf(offsets, count + 1));
      }
    }
    if (needed > heapBytes / 2) {
      throw new InvalidInputException(
          "its distinct texts need "
              + Wording.number(needed >> 20)
              + " MiB of memory, and the limit is "
              + Wording.number(heapBytes >> 21)
              + " MiB, half of the heap",
          "save the sheet as CSV, which can be of any size; or allow more, as in JAVA_OPTS=-Xmx"
              + (1 + ((3 * needed) >> 30))
              + "g");
    }
  }

  /** Returns null if there is no such text. */
  @Nullable String get(int index) {
    int page = index / PAGE;
    int slot = index % PAGE;
    if (index < 0 || page >= pages.size() || slot + 1 >= bounds.get(page).length) {
      return null;
    }
    int[] offsets = bounds.get(page);
    return new String(pages.get(page), offsets[slot], offsets[slot + 1] - offsets[slot], UTF_8);
  }
}
