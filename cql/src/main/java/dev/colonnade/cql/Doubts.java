package dev.colonnade.cql;

import dev.colonnade.cql.grammar.CqlParser;
import dev.colonnade.ddl.source.Place;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is not known of a schema, because a change of it could not be read. A later statement that
 * seems wrong may be right after that change.
 */
final class Doubts {
  /** The names that may mean something else by now, each with the first such change. */
  private final Map<CqlName, Place> names = new HashMap<>();

  /** Any such change, which may have made an index under a name that the server chose. */
  private @Nullable Place anyIndex;

  /** A statement that may have created a table of any name. */
  private @Nullable Place anyTable;

  /** A statement that may have created a type of any name. */
  private @Nullable Place anyType;

  void add(RawStatement change) {
    Place place = change.place();
    Optional<CqlName> subject = change.subject();
    int on = change.indexOf(CqlParser.ON);
    boolean isIndex = on < change.tokens().size();
    anyIndex = place;
    if (subject.isPresent()) {
      names.putIfAbsent(subject.get(), place);
      if (isIndex) {
        names.putIfAbsent(change.referenceBefore(on).name(), place);
      }
    } else if (isIndex || !change.word(0).equals("create")) {
      // It is about some table that has the columns which it names.
      change.names().forEach(name -> names.putIfAbsent(name, place));
    } else if (change.word(1).equals("type")) {
      anyType = place;
    } else {
      anyTable = place;
    }
  }

  /** Takes a change that was carried out. What it built on something doubtful is doubtful too. */
  void follow(RawStatement change) {
    if (!names.isEmpty() && change.changesSchema()) {
      change
          .names()
          .map(names::get)
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(place -> change.subject().ifPresent(name -> names.putIfAbsent(name, place)));
    }
  }

  /** Returns the note that takes the place of a refusal, if that rests on what is not known. */
  Optional<Refusal> excuse(RawStatement raw, @Nullable CqlTable table, Refusal refusal) {
    CqlTable.View view = table == null ? null : table.view();
    boolean isMissing =
        refusal.effect instanceof Effect.NoTable || refusal.effect instanceof Effect.NothingDropped;
    return Stream.concat(
            raw.names().map(names::get),
            Stream.of(
                view == null ? null : names.get(view.base()),
                isMissing ? anyTable : null,
                raw.changesSchema() ? anyType : null,
                raw.word(0).equals("drop") && raw.word(1).equals("index") ? anyIndex : null))
        .filter(Objects::nonNull)
        .findFirst()
        .map(
            change ->
                Refusal.notJudged(
                    refusal.reason.place(),
                    "it depends on the statement at " + change + ", which is not judged"));
  }
}
