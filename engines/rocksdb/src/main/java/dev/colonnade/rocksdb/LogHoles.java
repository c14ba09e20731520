package dev.colonnade.rocksdb;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.OptionalLong;

/**
 * Finds the one kind of damage to a commit log that RocksDB does not: it takes a header of zeros
 * for padding, and goes on with the next block, though records were lost.
 *
 * <p>A log is blocks of 32 KiB. A record in one is a checksum of four bytes, a length of two, a
 * type of one, which is never 0, and its content.
 */
final class LogHoles {
  private static final int BLOCK = 32 << 10;
  private static final int LENGTH_AT = 4;
  private static final int TYPE_AT = 6;
  private static final int HEADER = 7;

  private LogHoles() {}

  /** Returns the offset of the first header of zeros that anything but zeros follows. */
  static OptionalLong find(Path log) throws IOException {
    OptionalLong blank = OptionalLong.empty();
    try (InputStream in = new FileInputStream(log.toFile())) {
      long start = 0;
      for (byte[] block = in.readNBytes(BLOCK); block.length > 0; block = in.readNBytes(BLOCK)) {
        int at = blank.isPresent() ? 0 : blankHeaderIn(block);
        if (at >= 0) {
          blank = OptionalLong.of(blank.orElse(start + at));
          if (!Arrays.equals(block, at, block.length, new byte[block.length], at, block.length)) {
            return blank;
          }
        }
        start += BLOCK;
      }
    }
    return OptionalLong.empty();
  }

  private static int blankHeaderIn(byte[] block) {
    ByteBuffer bytes = ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = 0; at + HEADER <= block.length; at += HEADER + bytes.getChar(at + LENGTH_AT)) {
      if (block[at + TYPE_AT] == 0) {
        return at;
      }
    }
    return -1;
  }

  /** Makes a hole a record with a wrong checksum, at which a salvage stops. */
  static void expose(Path log, long offset) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "rw")) {
      file.seek(offset + TYPE_AT);
      file.write(1);
    }
  }
}
