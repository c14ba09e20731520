package dev.colonnade.formats;

import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import dev.colonnade.errors.InvalidInputException;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.utils.InputStreamStatistics;

/** Unpacks what is compressed, and refuses what would grow out of all proportion. */
final class Archives {
  private static final long ALLOWANCE = 32L << 20;
  private static final int MOST_TIMES = 250;
  private static final int BUFFER = 1 << 16;

  private Archives() {}

  /** Returns the bytes of a file, unpacked if its name ends in .gz. */
  static InputStream open(Path file, FileOptions options) throws IOException {
    InputStream in = Files.newInputStream(file);
    if (!options.isGzipped) {
      return in;
    }
    CountingInputStream packed = new CountingInputStream(in);
    try {
      return limited(new GZIPInputStream(packed, BUFFER), count -> check(count, packed.getCount()));
    } catch (IOException e) {
      in.close();
      throw new InvalidInputException(
          "it is not in the format of gzip", "if it is not compressed, take .gz out of its name");
    }
  }

  /** Reads one part of a zip file, as far as it needs. */
  interface PartReader {
    void read(String path, InputStream content) throws IOException;
  }

  /** Unpacks each part of a zip file to its end, because its stated size could be a lie. */
  static void forEachPart(SeekableByteChannel file, PartReader reader) throws IOException {
    try (ZipFile zip = ZipFile.builder().setSeekableByteChannel(file).get()) {
      forEachPart(zip, reader);
    }
  }

  private static void forEachPart(ZipFile zip, PartReader reader) throws IOException {
    long packed = 0;
    long unpacked = 0;
    for (ZipArchiveEntry part : Collections.list(zip.getEntries())) {
      try (InputStream in = zip.getInputStream(part)) {
        InputStreamStatistics sizes = (InputStreamStatistics) in;
        long packedBefore = packed;
        long unpackedBefore = unpacked;
        InputStream content =
            limited(
                in,
                count -> check(unpackedBefore + count, packedBefore + sizes.getCompressedCount()));
        reader.read(part.getName(), content);
        ByteStreams.exhaust(content);
        packed += sizes.getCompressedCount();
        unpacked += sizes.getUncompressedCount();
      }
    }
  }

  /** Before each read, {@code check} gets the number of bytes so far. */
  private static InputStream limited(InputStream unpacked, LongConsumer check) {
    CountingInputStream counted = new CountingInputStream(unpacked);
    return new FilterInputStream(counted) {
      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        check.accept(counted.getCount());
        try {
          return super.read(buffer, offset, length);
        } catch (EOFException | ZipException e) {
          throw new InvalidInputException("the archive is cut off or damaged", "get it again");
        }
      }
    };
  }

  private static void check(long unpacked, long packed) {
    if (unpacked > ALLOWANCE + MOST_TIMES * packed) {
      throw new InvalidInputException(
          "it expands past the limit, which is 32 MiB and "
              + MOST_TIMES
              + " times its compressed size",
          "if you trust it, unpack it or save it as CSV first");
    }
  }
}
