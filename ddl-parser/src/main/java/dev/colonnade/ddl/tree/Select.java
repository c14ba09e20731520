package dev.colonnade.ddl.tree;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A SELECT. */
public record Select(
    List<Selector> selectors,
    Reference from,
    List<Condition> where,
    List<Identifier> groupBy,
    List<Ordering> orderBy,
    @Nullable Limit perRowLimit,
    @Nullable Limit limit,
    Place place)
    implements Statement {

  /** What a selector computes. */
  public enum Output {
    EVERY_FIELD,
    FIELD,
    CONSTANT,
    RANK,
    WRITETIME,
    TTL,
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX;

    /** Returns those that are written as functions. */
    public static List<Output> functions() {
      return Stream.of(values()).filter(each -> each.compareTo(RANK) >= 0).toList();
    }

    /** Returns the function of this name, in any case. */
    public static Optional<Output> function(String name) {
      return functions().stream()
          .filter(each -> Ascii.equalsIgnoreCase(each.name(), name))
          .findFirst();
    }

    /** Returns whether it sums up a group of records. */
    public boolean isAggregate() {
      return compareTo(COUNT) >= 0;
    }

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  /**
   * One item after SELECT.
   *
   * @param field the field that is shown or summed up, if there is one
   * @param constant the value, for {@link Output#CONSTANT}
   */
  public record Selector(
      Output output,
      @Nullable Identifier field,
      @Nullable Literal constant,
      @Nullable Identifier alias,
      Place place) {}

  /** One item after ORDER BY. */
  public record Ordering(Identifier field, Direction direction) {}

  /** A LIMIT, or a PER ROW LIMIT. */
  public record Limit(Literal count, boolean withTies) {}

  /** Returns the same SELECT on another family. */
  public Select withFrom(Reference other) {
    return new Select(selectors, other, where, groupBy, orderBy, perRowLimit, limit, place);
  }

  /** Returns the same SELECT with these fields in place of each {@code *}. */
  public Select withStarAs(List<Name> fields) {
    List<Selector> listed = new ArrayList<>();
    for (Selector each : selectors) {
      if (each.output() == Output.EVERY_FIELD) {
        fields.forEach(
            field ->
                listed.add(
                    new Selector(
                        Output.FIELD,
                        new Identifier(field, each.place()),
                        null,
                        null,
                        each.place())));
      } else {
        listed.add(each);
      }
    }
    return new Select(listed, from, where, groupBy, orderBy, perRowLimit, limit, place);
  }

  /** Returns every mention of a field. */
  public List<Identifier> fields() {
    return Streams.concat(
            selectors.stream().flatMap(selector -> Stream.ofNullable(selector.field())),
            where.stream().map(Condition::field),
            groupBy.stream(),
            orderBy.stream().map(Ordering::field))
        .toList();
  }

  /** Returns whether any selector has this output. */
  public boolean selects(Output output) {
    return selectors.stream().anyMatch(selector -> selector.output() == output);
  }

  /** Returns whether either limit is WITH TIES. */
  public boolean takesTies() {
    return Stream.of(limit, perRowLimit).anyMatch(each -> each != null && each.withTies());
  }

  /** Returns whether the results are groups, not records. */
  public boolean isGrouped() {
    return !groupBy.isEmpty()
        || selectors.stream().anyMatch(selector -> selector.output().isAggregate());
  }
}
