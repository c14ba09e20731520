package dev.colonnade.query;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.formats.CopyStreams;
import org.jspecify.annotations.Nullable;

/**
 * What the statements of a session may reach outside its store.
 *
 * @param given the program's own streams for COPY; with null they are those of the process, which
 *     count as files
 */
record FileAccess(boolean allowsFiles, @Nullable CopyStreams given) {
  static final FileAccess NONE = new FileAccess(/* allowsFiles= */ false, null);

  /** Refuses the file that is named at a place, unless files are allowed. */
  void check(Place place) {
    if (!allowsFiles) {
      throw place.error(
          "this session may not use files",
          "a program that trusts its statements can run them in Session.on(store).allowingFiles(),"
              + " or with files=true in its JDBC address");
    }
  }

  /** Returns what STDIN and STDOUT are in a COPY, if it may use what it names. */
  CopyStreams streamsFor(Literal.@Nullable Text file, Place copy) {
    if (file != null || given == null) {
      check(file != null ? file.place() : copy);
    }
    return given != null ? given : new CopyStreams(System.in, System.out);
  }
}
