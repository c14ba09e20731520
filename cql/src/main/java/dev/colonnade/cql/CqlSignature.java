package dev.colonnade.cql;

import com.google.common.collect.Streams;
import dev.colonnade.ddl.source.ScriptException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a SELECT or a write takes and gives.
 *
 * @param markers one for each bind marker, in the order of the text
 * @param results none for a write
 */
public record CqlSignature(List<Slot> markers, List<Slot> results) {
  /**
   * A marker or a result.
   *
   * @param isOwnName whether the statement gives it that name. Two markers that share one are one
   *     value.
   */
  public record Slot(String name, CqlType type, boolean isOwnName) {}

  private static final CqlType INT = CqlType.of("int");
  private static final CqlType BIGINT = CqlType.of("bigint");
  private static final Pattern UNTYPED =
      Pattern.compile(
          "(?is)select\\s+json\\b.*|.*\\binsert\\s+into\\s+\\S+\\s+json\\b.*|begin\\s+(\\w+\\s+)?batch\\s+using\\s+\\w+\\s*[?:].*");

  /**
   * Returns that of a statement which is accepted.
   *
   * @throws ScriptException if it is of another kind, or the type of something is open
   */
  public static CqlSignature of(Verdict verdict, CqlSchema schema) {
    Finder finder = new Finder(schema);
    List<Slot> results = List.of();
    if (UNTYPED.matcher(verdict.place().text()).matches()) {
      throw verdict
          .place()
          .error(
              "no method is made for JSON, or for a marker in the USING of a batch",
              "name the columns, and give each write its own USING");
    } else if (verdict.effect() instanceof Effect.Read read) {
      results = finder.read(read.select());
    } else if (verdict.effect() instanceof Effect.Writes writes) {
      writes.writes().forEach(finder::write);
    } else {
      throw verdict
          .place()
          .error(
              "only a SELECT, an INSERT, an UPDATE, a DELETE or a batch can have a name",
              "take out the name");
    }
    return new CqlSignature(List.copyOf(finder.markers.values()), results);
  }

  private static final class Finder {
    final SortedMap<Integer, Slot> markers = new TreeMap<>();
    private final CqlSchema schema;

    Finder(CqlSchema schema) {
      this.schema = schema;
    }

    private TypeChecker typesIn(CqlTable table) {
      return TypeChecker.ofSelectors(schema.peek(table.keyspace()), table);
    }

    List<Slot> read(CqlSelect select) {
      TypeChecker types = typesIn(select.table());
      select.where().forEach(each -> test(each, types));
      note(select.limit(), INT, "limit", types);
      note(select.perPartitionLimit(), INT, "per_partition_limit", types);
      select
          .orderBy()
          .forEach(
              each ->
                  note(
                      each.annOf(),
                      select.table().column(each.column()).type(),
                      each.column().stored(),
                      types));
      Stream.concat(
              select.selectors().stream().map(CqlSelect.Selector::value), select.groupBy().stream())
          .forEach(each -> note(each, null, "value", types));
      if (select.selectors().isEmpty()) {
        return select.table().columns().values().stream()
            .map(column -> new Slot(column.name().stored(), column.type(), true))
            .toList();
      }
      return select.selectors().stream()
          .map(
              each ->
                  new Slot(
                      each.alias() != null
                          ? each.alias().stored()
                          : each.value() instanceof Term.ColumnName column
                              ? column.name().stored()
                              : each.value().toString(),
                      typeOf(each.value(), types),
                      false))
          .toList();
    }

    void write(CqlWrite write) {
      TypeChecker types = typesIn(write.table());
      Stream.concat(write.where().stream(), write.conditions().stream())
          .forEach(each -> test(each, types));
      note(write.ttl(), INT, "ttl", types);
      note(write.timestamp(), BIGINT, "timestamp", types);
      for (CqlWrite.Change change : write.changes()) {
        CqlType type = targetOf(change.target(), types);
        boolean removesKeys =
            change.action() == CqlWrite.Action.REMOVE && type.kind() == CqlType.Kind.MAP;
        note(
            change.value(),
            removesKeys ? CqlType.of(CqlType.Kind.SET, List.of(type.keys())) : type,
            change.column().stored(),
            types);
      }
    }

    private void test(Relation relation, TypeChecker types) {
      CqlType subject = relation.isOnToken() ? BIGINT : targetOf(relation.subject(), types);
      CqlType type =
          switch (relation.operator()) {
            case IN_MARKER -> CqlType.of(CqlType.Kind.LIST, List.of(subject));
            case CONTAINS -> subject.values();
            case CONTAINS_KEY -> subject.keys();
            default -> subject;
          };
      relation
          .values()
          .forEach(
              value ->
                  note(
                      value,
                      type,
                      relation.isOnToken() ? "token" : relation.columns().get(0).stored(),
                      types));
    }

    /** Unlike a SELECT, a write may pick from a list. */
    private CqlType targetOf(Term target, TypeChecker types) {
      if (!(target instanceof Term.Element element)) {
        return typeOf(target, types);
      }
      CqlType whole = typeOf(element.whole(), types);
      element
          .keys()
          .forEach(
              key ->
                  note(key, whole.kind() == CqlType.Kind.LIST ? INT : whole.keys(), "key", types));
      return element.isSlice() ? whole : whole.values();
    }

    private static CqlType typeOf(Term term, TypeChecker types) {
      CqlType type = types.typeOf(term);
      if (type == null) {
        throw open(term);
      }
      return type;
    }

    private static ScriptException open(Term term) {
      return term.place()
          .error(
              "nothing here says what type this has", "put a type before it, as in (int) " + term);
    }

    /** {@code type} is that of the place where the term stands, if that is known. */
    private void note(@Nullable Term term, @Nullable CqlType type, String name, TypeChecker types) {
      if (term instanceof Term.Marker marker) {
        if (type == null) {
          throw open(marker);
        }
        markers.put(
            marker.place().start(),
            new Slot(
                marker.name() == null ? name : marker.name().stored(),
                type,
                marker.name() != null));
      } else if (term instanceof Term.Typed typed) {
        note(typed.value(), typed.converts() ? null : typed.type(), name, types);
      } else if (term instanceof Term.Element) {
        var unused = targetOf(term, types);
      } else if (term instanceof Term.Entries entries && type != null) {
        Streams.forEachPair(
            entries.keys().stream(),
            entries.values().stream(),
            (key, value) -> {
              if (key instanceof Term.ColumnName field) {
                note(value, types.fieldOf(type, field.name()), field.name().stored(), types);
              } else {
                note(key, type.keys(), "key", types);
                note(value, type.values(), name, types);
              }
            });
      } else if (term != null) {
        for (int i = 0; i < term.parts().size(); i++) {
          note(term.parts().get(i), partOf(term, i, type, types), name, types);
        }
      }
    }

    private static @Nullable CqlType partOf(
        Term whole, int index, @Nullable CqlType type, TypeChecker types) {
      if (whole instanceof Term.Call call) {
        return switch (call.function().stored().replace("_", "")) {
          case "token" -> types.table.partitionKey().get(index).type();
          case "mintimeuuid", "maxtimeuuid" -> CqlType.of("timestamp");
          default -> null;
        };
      }
      if (!(whole instanceof Term.Sequence sequence) || type == null) {
        return null;
      }
      return type.kind() == CqlType.Kind.TUPLE
          ? type.arguments().get(index)
          : sequence.kind() == CqlType.Kind.TUPLE ? type : type.values();
    }
  }
}
