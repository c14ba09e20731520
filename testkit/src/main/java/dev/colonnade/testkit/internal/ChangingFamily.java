package dev.colonnade.testkit.internal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plain model of one family whose definition changes at random, and of the views on it. A field
 * has a number that outlasts its names.
 */
public final class ChangingFamily {
  /** Where a field is. */
  public enum Role {
    KEY,
    COLUMN,
    VALUE
  }

  /** {@code was} is its name in the store, if it has been renamed since. */
  public record Part(
      int id,
      String name,
      String type,
      Role role,
      boolean isReversed,
      boolean nullable,
      @Nullable Object fallback,
      @Nullable String was) {
    String declaration() {
      return name
          + " "
          + type
          + (role != Role.VALUE
              ? (isReversed ? " DESC" : "")
              : (nullable ? " NULL" : "")
                  + (fallback == null ? "" : " DEFAULT " + Values.toLiteral(fallback)));
    }
  }

  /** A view of one of the {@link #VIEWS}, on the field of a number. */
  private record View(String name, String form, int field) {}

  private static final List<String> TYPES = List.of("int", "bigint", "decimal", "double", "text");
  private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f", "g", "h", "i");
  private static final int MOST_FIELDS = 7;

  /** $n is the view, $t the family, $f the field, and $k the primary key without it. */
  private static final List<String> VIEWS =
      List.of(
          "CREATE VIEW $n FROM $t (COLUMN ($f DESC$k));",
          "CREATE VIEW $n FROM $t (KEY ($f), COLUMN ($k), VALUE ());",
          "CREATE UNIQUE VIEW $n FROM $t (KEY ($f$k));",
          "CREATE VIEW $n AS SELECT $f, count(*) AS n FROM $t GROUP BY $f;",
          "CREATE VIEW $n AS SELECT $f$k, label FROM $t JOIN labels ON CAST($f AS text) = code;",
          "CREATE VIEW $n AS SELECT * FROM $t WHERE $f IS NOT NULL;",
          "CREATE VIEW $n AS SELECT code FROM labels WHERE NOT EXISTS (SELECT 1 FROM $t WHERE"
              + " CAST($f AS text) = code);");

  private final Random random;
  private final List<Part> parts = new ArrayList<>();
  private final List<View> views = new ArrayList<>();

  /** By the numbers of fields. To drop one and add a former name of it is to rename it back. */
  private final SetMultimap<Integer, String> formerNames = HashMultimap.create();

  private String name = "t";
  private @Nullable String was;
  private boolean hasBucket;
  private int ttl;
  private int numbers;

  /** Starts with four fields and two views. */
  public ChangingFamily(Random random) {
    this.random = random;
    parts.add(new Part(numbers++, "a", "int", Role.KEY, false, false, null, null));
    parts.add(new Part(numbers++, "at", "timestamp", Role.COLUMN, false, false, null, null));
    parts.add(new Part(numbers++, "b", "int", Role.VALUE, false, false, null, null));
    parts.add(new Part(numbers++, "c", "text", Role.VALUE, false, true, null, null));
    addView();
    addView();
  }

  /** Returns a copy to be changed, in which the names of this one are the stored ones. */
  public ChangingFamily(ChangingFamily other) {
    this.random = other.random;
    other.parts.forEach(
        p ->
            parts.add(
                new Part(
                    p.id, p.name, p.type, p.role, p.isReversed, p.nullable, p.fallback, null)));
    views.addAll(other.views);
    formerNames.putAll(other.formerNames);

    name = other.name;
    hasBucket = other.hasBucket;
    ttl = other.ttl;
    numbers = other.numbers;
  }

  /** Returns the name of the family. */
  public String name() {
    return name;
  }

  /** Returns the fields in the order of a record. */
  public List<Part> parts() {
    return parts.stream().sorted(Comparator.comparing(Part::role)).toList();
  }

  /** Returns those of the primary key. */
  public List<Part> identity() {
    return parts().stream().filter(each -> each.role != Role.VALUE).toList();
  }

  /** Draws a value of a type. Most are values of every other type too. */
  public Object valueOf(String type) {
    long small = random.nextInt(4);
    boolean isOdd = random.nextInt(12) == 0;
    return switch (type) {
      case "timestamp" ->
          Instant.parse("2029-01-01T00:00:00Z").plus(Duration.ofHours(7L * random.nextInt(12)));
      case "bigint" -> isOdd ? 3_000_000_000L : small;
      case "decimal" -> isOdd ? new BigDecimal("1.5") : BigDecimal.valueOf(small);
      case "double" -> isOdd ? 1.5 : (double) small;
      case "text" -> isOdd ? "x" : "" + small;
      default -> small;
    };
  }

  /** Returns a value as one of another type, or null if it is none. */
  public static @Nullable Object convert(Object value, String type) {
    String text = Values.toText(value);
    if (type.equals("text") || type.equals("timestamp")) {
      return type.equals("text") ? text : value;
    } else if (text.equals("x")) {
      return null;
    }
    BigDecimal number = new BigDecimal(text);
    if (type.equals("decimal") || type.equals("double")) {
      return type.equals("decimal") ? number : (Object) number.doubleValue();
    }
    boolean isWhole =
        value instanceof String ? text.matches("\\d+") : number.stripTrailingZeros().scale() <= 0;
    return isWhole && (type.equals("bigint") || number.longValue() <= Integer.MAX_VALUE)
        ? (Object) number.longValue()
        : null;
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** {@code stored} has the names that are not free, even if this has given them up. */
  private String freeName(ChangingFamily stored) {
    return NAMES.stream()
        .skip(random.nextInt(3))
        .filter(
            each ->
                Stream.concat(parts.stream(), stored.parts.stream())
                    .noneMatch(part -> part.name.equals(each)))
        .filter(
            each ->
                stored.parts.stream()
                    .filter(old -> parts.stream().noneMatch(part -> part.id == old.id))
                    .noneMatch(dropped -> formerNames.containsEntry(dropped.id, each)))
        .findFirst()
        .orElseGet(() -> "n" + numbers++);
  }

  private void replace(Part old, Part changed) {
    parts.set(parts.indexOf(old), changed);
  }

  private void addView() {
    views.add(new View("v" + numbers++, oneOf(VIEWS), oneOf(parts).id));
  }

  /**
   * Makes one change, or none. Returns what an ALTER of the {@code stored} family would say for it,
   * if one can.
   */
  @CanIgnoreReturnValue
  public @Nullable String change(ChangingFamily stored) {
    Part p = oneOf(parts);
    boolean isValue = p.role == Role.VALUE;
    switch (random.nextInt(12)) {
      case 0, 1 -> {
        String fresh = freeName(stored);
        formerNames.put(p.id, p.name);

        replace(
            p,
            new Part(
                p.id,
                fresh,
                p.type,
                p.role,
                p.isReversed,
                p.nullable,
                p.fallback,
                p.id < stored.numbers ? requireNonNullElse(p.was, p.name) : null));
        return "RENAME " + p.name + " TO " + fresh;
      }
      case 2 -> {
        was = stored.name;
        name = name.equals("t") ? "u" : "t";
        return "RENAME TO " + name;
      }
      case 3, 4 -> {
        return parts.size() < MOST_FIELDS ? add(stored) : null;
      }
      case 5 -> {
        if (parts.stream().filter(each -> each.role != Role.VALUE && each.id != p.id).count() > 0
            && !p.type.equals("timestamp")
            && parts.stream()
                .noneMatch(
                    each ->
                        each.id >= stored.numbers && formerNames.containsEntry(p.id, each.name))) {
          parts.remove(p);
          boolean isRead = views.removeIf(each -> each.field == p.id);
          return isValue && !isRead ? "DROP " + p.name : null;
        }
      }
      case 6, 7 -> {
        String type = p.type.equals("timestamp") ? p.type : oneOf(TYPES);
        boolean nullable = isValue && random.nextBoolean();
        Part next =
            new Part(
                p.id,
                p.name,
                type,
                p.role,
                random.nextBoolean(),
                nullable,
                isValue && random.nextBoolean() ? valueOf(type) : null,
                p.was);
        replace(p, next);
        return "ALTER " + next.declaration();
      }
      case 8 -> move(p);
      case 9 -> {
        ttl = random.nextBoolean() ? 0 : 5000;
        return "WITH ttl = " + ttl;
      }
      case 10 -> hasBucket = !hasBucket;
      default -> {
        if (views.size() >= 3) {
          views.remove(random.nextInt(views.size()));
        }
        addView();
      }
    }
    return null;
  }

  private @Nullable String add(ChangingFamily stored) {
    String type = oneOf(TYPES);
    Part part =
        new Part(
            numbers++,
            freeName(stored),
            type,
            Role.VALUE,
            false,
            random.nextBoolean(),
            random.nextInt(5) == 0 ? null : valueOf(type),
            null);
    int position = random.nextBoolean() ? parts.size() : random.nextInt(parts.size());
    parts.add(position, part);
    return position == parts.size() - 1 ? "ADD " + part.declaration() : null;
  }

  private void move(Part p) {
    Role role = identity().equals(List.of(p)) ? Role.COLUMN : oneOf(List.of(Role.values()));
    parts.remove(p);
    parts.add(
        random.nextInt(parts.size() + 1),
        new Part(p.id, p.name, p.type, role, p.isReversed, false, null, p.was));
  }

  private String clause(Role role) {
    Stream<String> bucket =
        parts.stream()
            .filter(
                each ->
                    role == Role.KEY
                        && hasBucket
                        && each.role == Role.COLUMN
                        && each.type.equals("timestamp"))
            .map(each -> "day(" + each.name + ")");
    return Stream.concat(
            parts.stream()
                .filter(each -> each.role == role)
                .map(each -> each.declaration() + (each.was == null ? "" : " WAS " + each.was)),
            bucket)
        .collect(joining(", ", role + " (", ")"));
  }

  /** Returns the statements of the whole schema. */
  public String schema() {
    StringBuilder text =
        new StringBuilder("CREATE COLUMN FAMILY labels (KEY (code text), VALUE (label int));\n");
    text.append("CREATE COLUMN FAMILY " + name + (was == null ? "" : " WAS " + was))
        .append(
            Stream.of(Role.values())
                .map(this::clause)
                .collect(joining(", ", " (", ") WITH ttl = " + ttl + ";\n")));
    for (View view : views) {
      Part field = Iterables.find(parts, each -> each.id == view.field);
      String rest =
          identity().stream()
              .filter(each -> each.id != view.field)
              .map(each -> ", " + each.name)
              .collect(joining());
      text.append(
              view.form
                  .replace("$n", view.name)
                  .replace("$t", name)
                  .replace("$f", field.name)
                  .replace("$k", rest)
                  .replace("(, ", "("))
          .append('\n');
    }
    return text.toString();
  }
}
