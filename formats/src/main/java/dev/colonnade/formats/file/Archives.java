package dev.colonnade.formats.file;

import dev.colonnade.errors.InvalidInputException;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Unpacks what is compressed, and refuses what would grow out of all proportion. */
public final class Archives {
  private static final long ALLOWANCE = 32L << 20;
  private static final int MOST_TIMES = 250;

  private Archives() {}

  /** Returns the bytes of a file, unpacked if its name ends in .gz. */
  public static InputStream open(Path file, FileOptions options) throws IOException {
    InputStream in = Files.newInputStream(file);
    if (!options.isGzipped) {
      return in;
    }
    try {
      // The JDK's own reader takes a later member that is damaged for the end of the file.
      return limited(
          GzipCompressorInputStream.builder()
              .setInputStream(new BufferedInputStream(in, 1 << 16))
              .setDecompressConcatenated(true)
              .get());
    } catch (IOException e) {
      in.close();
      throw new InvalidInputException(
          "it is not in the format of gzip", "if it is not compressed, take .gz out of its name");
    }
  }

  private static InputStream limited(GzipCompressorInputStream gzip) {
    return new FilterInputStream(gzip) {
      @Override
      public int read(byte[] buffer, int offset, int length) {
        checkExpansion(gzip.getUncompressedCount(), gzip.getCompressedCount());
        try {
          return gzip.read(buffer, offset, length);
        } catch (IOException e) {
          throw damaged();
        }
      }
    };
  }

  /** Returns the refusal of an archive that does not unpack to its end. */
  public static InvalidInputException damaged() {
    return new InvalidInputException("the archive is cut off or damaged", "get it again");
  }

  /** Refuses a zip bomb. */
  public static void checkExpansion(long unpacked, long packed) {
    if (unpacked > ALLOWANCE + MOST_TIMES * packed) {
      throw new InvalidInputException(
          "it expands past the limit, which is 32 MiB and "
              + MOST_TIMES
              + " times its compressed size",
          "if you trust it, unpack it or save it as CSV first");
    }
  }
}
