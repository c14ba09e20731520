package dev.colonnade.query;

import static java.util.Objects.requireNonNull;

import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.Printer;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.engine.Cell;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the results of a SELECT from records, or from groups of them. Not thread-safe. */
final class Projection {
  /** One field of a result. The record is the first of its group, and null if that is empty. */
  private interface Part {
    @Nullable Object of(@Nullable StoredRecord record, long rank);
  }

  private record StoredField(int index) implements Part {
    @Override
    public @Nullable Object of(@Nullable StoredRecord record, long rank) {
      return record == null ? null : record.get(index);
    }
  }

  private final FamilySchema served;
  private final List<Name> headings = new ArrayList<>();
  private final List<Part> parts = new ArrayList<>();
  private final Map<Integer, Integer> positionOfField = new HashMap<>();
  private final List<Aggregate> aggregates = new ArrayList<>();

  /**
   * The fields are those of {@code named}, in its order, and are read from records of {@code
   * served}. {@code second} is the time from which a time to live is counted.
   */
  Projection(
      Select select, FamilySchema named, FamilySchema served, Literals literals, long second) {
    this.served = served;
    for (Select.Selector selector : select.selectors()) {
      if (selector.output() == Select.Output.EVERY_FIELD) {
        named.fieldNames().forEach(field -> add(field, new StoredField(served.indexOf(field))));
      } else {
        add(headingOf(selector, named), partOf(selector, literals, second));
      }
    }
  }

  private void add(Name heading, Part part) {
    if (part instanceof StoredField field) {
      positionOfField.putIfAbsent(field.index(), parts.size());
    }
    headings.add(heading);
    parts.add(part);
  }

  private static Name headingOf(Select.Selector selector, FamilySchema named) {
    Name field = selector.field() == null ? null : named.field(selector.field().name()).name();
    if (selector.alias() != null) {
      return selector.alias().name();
    } else if (selector.constant() != null) {
      return Name.abridged(Wording.excerpt(Printer.print(selector.constant())));
    } else if (selector.output() == Select.Output.FIELD) {
      return requireNonNull(field);
    }
    String argument =
        field != null ? field.toString() : selector.output() == Select.Output.COUNT ? "*" : "";
    return Name.abridged(selector.output() + "(" + argument + ")");
  }

  private Part partOf(Select.Selector selector, Literals literals, long second) {
    return switch (selector.output()) {
      case FIELD -> new StoredField(served.indexOf(requireNonNull(selector.field()).name()));
      case CONSTANT -> (record, rank) -> literals.read(requireNonNull(selector.constant()));
      case RANK -> (record, rank) -> rank;
      case WRITETIME -> (record, rank) -> requireNonNull(record).cell().timestamp();
      case TTL ->
          (record, rank) -> {
            long expiresAt = requireNonNull(record).cell().expiresAt();
            return expiresAt == Cell.NEVER ? null : expiresAt - second;
          };
      default -> {
        Aggregate aggregate = new Aggregate(selector, served);
        aggregates.add(aggregate);
        yield (record, rank) -> aggregate.finish();
      }
    };
  }

  Rows.Nesting nesting() {
    int keyEnd = served.key().size();
    int superColumnEnd = keyEnd + served.superDepth();
    int columnEnd = served.identity().size();
    Set<Integer> identity = Set.copyOf(positionsOf(0, columnEnd));
    return new Rows.Nesting(
        positionsOf(0, keyEnd),
        positionsOf(keyEnd, superColumnEnd),
        positionsOf(superColumnEnd, columnEnd),
        IntStream.range(0, parts.size()).boxed().filter(i -> !identity.contains(i)).toList());
  }

  /** Returns where a result first shows each field of a range of the record's, if it does. */
  private List<Integer> positionsOf(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(positionOfField::get)
        .filter(Objects::nonNull)
        .toList();
  }

  List<Name> headings() {
    return headings;
  }

  /** Counts a record into the present group. */
  void include(StoredRecord record) {
    for (Aggregate aggregate : aggregates) {
      aggregate.add(record);
    }
  }

  /** Returns the result for a record, or for the group that it starts, which is then finished. */
  List<@Nullable Object> resultFor(@Nullable StoredRecord record, long rank) {
    List<@Nullable Object> values = new ArrayList<>(parts.size());
    for (Part part : parts) {
      values.add(part.of(record, rank));
    }
    return values;
  }
}
