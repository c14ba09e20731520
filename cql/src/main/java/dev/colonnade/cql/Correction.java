package dev.colonnade.cql;

import dev.colonnade.ddl.source.Place;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A guess at what a refused statement was meant to be. It is shown only once it has been checked.
 *
 * @param prerequisite a statement that must run first
 */
record Correction(@Nullable String prerequisite, List<Edit> edits) {
  /** The text from {@code start} to just before {@code end} becomes {@code text}. */
  record Edit(int start, int end, String text) {}

  static Correction replacing(Place place, Object text) {
    return new Correction(null, List.of(new Edit(place.start(), place.end(), text.toString())));
  }

  static Correction insertingAfter(Place place, String text) {
    return new Correction(null, List.of(new Edit(place.end(), place.end(), text)));
  }

  static Correction runningFirst(String statement) {
    return new Correction(statement, List.of());
  }

  /** Returns this with the edits of another, which must lie further on in the statement. */
  Correction and(Correction later) {
    return new Correction(
        prerequisite, Stream.concat(edits.stream(), later.edits.stream()).toList());
  }

  /** Returns the corrected script. */
  String applyTo(RawStatement statement) {
    StringBuilder script = new StringBuilder(prerequisite == null ? "" : prerequisite + ";\n");
    int copied = statement.place().start();
    for (Edit edit : edits) {
      script.append(statement.text(copied, edit.start())).append(edit.text());
      copied = edit.end();
    }
    return script + statement.text(copied, statement.place().end());
  }
}
