package dev.colonnade.cli;

import com.google.common.base.Strings;
import java.util.function.IntSupplier;

/**
 * The terminal behind the standard output and the standard error. Each width is 0 if that stream
 * goes elsewhere.
 */
record Screen(IntSupplier outColumns, IntSupplier errColumns) {
  static final Screen NONE = new Screen(() -> 0, () -> 0);

  /** Java cannot tell without loading native code, so the launcher looks and says. */
  static Screen fromLauncher() {
    return new Screen(
        () -> Integer.getInteger("colonnade.out.columns", 0),
        () -> Integer.getInteger("colonnade.err.columns", 0));
  }

  /** Returns whether a line of the standard error can be written over. */
  boolean canRedraw() {
    return errColumns.getAsInt() > 0 && !"dumb".equals(System.getenv("TERM"));
  }

  boolean isColoured() {
    return canRedraw() && Strings.isNullOrEmpty(System.getenv("NO_COLOR"));
  }
}
