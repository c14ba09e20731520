package dev.colonnade.rocksdb;

import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/**
 * Words the failures of one store.
 *
 * @param shown the store as the user named it
 * @param path its real path
 * @param nativePath the path by which RocksDB knows it
 */
record Failures(Path shown, Path path, Path nativePath) {
  /** Neither Java nor RocksDB has a type for all of these. */
  private static final Pattern FULL =
      Pattern.compile("(?i)no space left|quota exceeded|file too large");

  /** The disk, or the user's share of it, is full. */
  static final class DiskFull extends StoreUnavailableException {
    private static final long serialVersionUID = 1;

    private DiskFull(String problem, String help, Throwable cause) {
      super(problem, help, cause);
    }
  }

  static boolean isDiskFull(Exception e) {
    return FULL.matcher(String.valueOf(e.getMessage())).find();
  }

  static StoreUnavailableException notOpened(Path shown, IOException e) {
    return new StoreUnavailableException(
        "cannot open the store " + shown + ": " + Wording.reason(e), null, e);
  }

  /** Translates a failure of RocksDB or of the file system. */
  ColonnadeException of(Exception e) {
    Status status = e instanceof RocksDBException rocks ? rocks.getStatus() : null;
    if (isDiskFull(e)) {
      return diskFull("make room", e);
    } else if (status != null && status.getCode() == Status.Code.Corruption) {
      return new DamagedDataException("the store " + shown + " is damaged: " + reason(e), e);
    }
    return new StoreUnavailableException("the store " + shown + " failed: " + reason(e), null, e);
  }

  DiskFull diskFull(String remedy, Exception e) {
    return new DiskFull(
        "the disk of the store " + shown + " is full: " + reason(e),
        remedy + ", and try again; every write that was acknowledged is safe",
        e);
  }

  DamagedDataException damagedLog(String detail, @Nullable Throwable cause) {
    return new DamagedDataException(
        "the commit log of the store " + shown + " is damaged: " + detail,
        "restore the store from a clone; or copy it, and run 'colonnade verify --salvage' to keep"
            + " what was written before the damage",
        cause);
  }

  StoreUnavailableException readOnly() {
    return new StoreUnavailableException(
        "the store " + shown + " is read-only: its directory cannot be written",
        "clone it to another place; or make it writable, and open it again");
  }

  StoreUnavailableException snapshotIsReadOnly() {
    return new StoreUnavailableException(
        "a snapshot of the store " + shown + " is read-only",
        "write in the process that has the store open, or end that process first");
  }

  StoreUnavailableException readOnlyAndUnfinished() {
    return new StoreUnavailableException(
        "the store " + shown + " is read-only, and a large write to it is unfinished",
        "copy its directory to a place that can be written, and open the copy to finish the write");
  }

  StoreUnavailableException unfinished(Exception e) {
    return new StoreUnavailableException(
        "a large write is unfinished: " + of(e).problem(),
        "remove the cause, and open the store again to finish it",
        e);
  }

  StoreUnavailableException notReopened(Exception e) {
    return new StoreUnavailableException(
        "the store " + shown + " did not recover from a full disk: " + reason(e),
        "remove the cause, and open the store again",
        e);
  }

  String reason(Exception e) {
    return e instanceof IOException io
        ? Wording.reason(io)
        : String.valueOf(e.getMessage()).replace(nativePath.toString(), path.toString());
  }
}
