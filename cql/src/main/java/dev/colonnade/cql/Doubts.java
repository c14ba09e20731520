package dev.colonnade.cql;

import dev.colonnade.ddl.source.Place;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is not known of a schema, because a change of it could not be read. A later statement that
 * seems wrong may be right after that change.
 */
final class Doubts {
  /** The tables and types, each with the first such change of it. */
  private final Map<CqlName, Place> subjects = new HashMap<>();

  /** A statement that may have created a table of any name. */
  private @Nullable Place anyTable;

  void add(RawStatement change) {
    Optional<CqlName> subject = change.subject();
    subject.ifPresent(name -> subjects.putIfAbsent(name, change.place()));
    if (subject.isEmpty() && change.word(0).equals("create")) {
      anyTable = change.place();
    }
  }

  /** Returns the note that takes the place of a refusal, if that rests on what is not known. */
  Optional<Refusal> excuse(RawStatement raw, Refusal refusal) {
    return raw.names()
        .filter(subjects::containsKey)
        .findFirst()
        .map(subjects::get)
        .or(() -> Optional.ofNullable(refusal.effect instanceof Effect.NoTable ? anyTable : null))
        .map(
            change ->
                Refusal.notJudged(
                    refusal.reason.place(),
                    "it depends on the statement at " + change + ", which is not judged"));
  }
}
