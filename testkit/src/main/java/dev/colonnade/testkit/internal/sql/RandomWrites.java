package dev.colonnade.testkit.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Draws writes to a family under random views. */
record RandomWrites(ViewSource family, Dice dice) {
  /** Writes {@code file}, and returns the COPY that loads it. */
  String copy(Path file) throws IOException {
    String header = family.fields().stream().map(Attribute::name).collect(joining(","));
    Files.write(
        file,
        Stream.concat(
                Stream.of(header),
                Stream.generate(this::record)
                    .limit(size())
                    .map(each -> each.replace("NULL", "").replace('\'', '"')))
            .toList());
    return "COPY "
        + family.name()
        + " FROM "
        + Values.toLiteral(file.toString())
        + " WITH duplicates = 'last'";
  }

  /** Returns an INSERT, an UPDATE or a DELETE. */
  String draw() {
    String named =
        family.identity().stream()
            .map(
                each ->
                    each.name()
                        + " IN ("
                        + Wording.list(dice.several(1, 3, () -> valueOf(each)))
                        + ")")
            .collect(joining(" AND "));
    Attribute field =
        dice.pick(family.fields().subList(family.identity().size(), family.fields().size()));
    return switch (dice.between(0, 8)) {
      case 0, 1 -> "DELETE FROM " + family.name() + " WHERE " + named;
      case 2, 3, 4 ->
          "UPDATE "
              + family.name()
              + " SET "
              + field.name()
              + " = "
              + valueOf(field)
              + " WHERE "
              + named;
      default -> insert(size()) + ttl(dice);
    };
  }

  String insert(int records) {
    return dice.several(records, records, this::record).stream()
        .collect(joining("), (", "INSERT INTO " + family.name() + " VALUES (", ")"));
  }

  private int size() {
    return dice.between(1, dice.oneIn(4) ? 12 : 3);
  }

  private String record() {
    return family.fields().stream().map(this::valueOf).collect(joining(","));
  }

  /**
   * The more fields an identity has, the fewer values each takes, so that the family stays small.
   */
  private String valueOf(Attribute field) {
    int identitySize = family.identity().size();
    if (field.domain() == Attribute.Domain.DOUBLE && dice.oneIn(8)) {
      return "-0.0";
    } else if (identitySize > 1 && family.identity().contains(field)) {
      return dice.pick(field.domain().values.subList(1, 1 + 8 / identitySize));
    }
    return field.nullable() && dice.oneIn(5) ? "NULL" : field.value(dice).ours();
  }

  private static String ttl(Dice dice) {
    return dice.oneIn(3) ? " USING TTL " + dice.between(1, 6) : "";
  }

  /** Returns a write to {@link SmallFamilies#COLLECTIONS}. A list may hold an element twice. */
  static String toCollections(Dice dice) {
    String key = dice.pick(Attribute.Domain.INTEGER.values);
    String items = collection(Attribute.Domain.INTEGER, dice);
    String tags = collection(Attribute.Domain.TEXT, dice);
    return switch (dice.between(0, 5)) {
      case 0 -> "DELETE FROM l WHERE k = " + key;
      case 1 -> "UPDATE l SET items = " + items + " WHERE k = " + key + " IF EXISTS";
      case 2 -> "UPDATE l SET tags = " + tags + " WHERE k = " + key + " IF EXISTS";
      default -> insertCollections(dice) + ttl(dice);
    };
  }

  static String insertCollections(Dice dice) {
    return "INSERT INTO l VALUES (%s, %s, %s)"
        .formatted(
            dice.pick(Attribute.Domain.INTEGER.values),
            collection(Attribute.Domain.INTEGER, dice),
            collection(Attribute.Domain.TEXT, dice));
  }

  private static String collection(Attribute.Domain domain, Dice dice) {
    return dice.oneIn(6) ? "NULL" : dice.several(0, 4, () -> dice.pick(domain.values)).toString();
  }
}
