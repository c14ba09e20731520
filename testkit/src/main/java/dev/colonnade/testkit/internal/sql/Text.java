package dev.colonnade.testkit.internal.sql;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.Immutable;
import java.util.List;
import java.util.stream.Stream;

/** One thing, as Colonnade and as SQLite write it. */
@Immutable
record Text(String ours, String sqlite) {
  static final Text NONE = of("");

  static Text of(String both) {
    return new Text(both, both);
  }

  /** Fills in a form that both share. */
  static Text form(String form, Text... parts) {
    return forms(form, form, parts);
  }

  static Text forms(String ours, String sqlite, Text... parts) {
    return new Text(
        String.format(ours, Stream.of(parts).map(Text::ours).toArray()),
        String.format(sqlite, Stream.of(parts).map(Text::sqlite).toArray()));
  }

  /** With no parts it is nothing, not even the opening. */
  static Text join(String opening, String separator, List<Text> parts) {
    return parts.isEmpty()
        ? NONE
        : new Text(
            opening + String.join(separator, Lists.transform(parts, Text::ours)),
            opening + String.join(separator, Lists.transform(parts, Text::sqlite)));
  }
}
