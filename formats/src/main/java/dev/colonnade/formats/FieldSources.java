package dev.colonnade.formats;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.formats.file.Settings;
import dev.colonnade.formats.grid.HeaderMatcher;
import dev.colonnade.schema.FamilySchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where each field of a record comes from. Fields are given by their positions in the record. */
final class FieldSources {
  /** The fields of a column list, in the order of the file's columns; else empty. */
  final List<Integer> listed = new ArrayList<>();

  final Map<Integer, String> headerOfField = new LinkedHashMap<>();
  final Map<Integer, @Nullable Object> constants = new LinkedHashMap<>();

  /** The field that gets each record's number, or -1. */
  final int number;

  /**
   * For a gradebook, the field that its headers fill and the one that its cells fill; else empty.
   */
  final List<Integer> unpivot;

  final @Nullable List<String> unpivotedHeaders;

  private final FamilySchema family;
  private final Settings settings;
  private final Set<Integer> claimed = new HashSet<>();

  /** For a COPY. */
  FieldSources(FamilySchema family, List<Identifier> columnList, Settings settings) {
    this(family, columnList, settings, -1);
  }

  /** For a file with no schema, of which just the fields in {@code headers} are read. */
  FieldSources(FamilySchema family, Settings settings, int number, Map<Integer, String> headers) {
    this(family, List.of(), settings, number);
    headerOfField.putAll(headers);
    IntStream.range(0, family.fields().size()).forEach(claimed::add);
  }

  private FieldSources(
      FamilySchema family, List<Identifier> columnList, Settings settings, int numbered) {
    this.family = family;
    this.settings = settings;
    settings.forEachEntry(
        "fields", (field, header) -> headerOfField.put(claim(field), settings.text(header)));
    settings.forEachEntry(
        "constants",
        (name, value) -> {
          int field = claim(name);
          constants.put(field, settings.literals().read(value, family.fields().get(field)));
        });
    number = requireNonNullElse(settings.read("number", this::claim), numbered);
    unpivot = unpivotOf(settings).stream().map(this::claim).toList();
    unpivotedHeaders = settings.has("headers") ? settings.texts("headers") : null;
    if (unpivotedHeaders != null && unpivot.isEmpty()) {
      throw settings
          .placeOf("headers")
          .error(
              "headers goes with unpivot",
              "to match a field with a header, use fields = {'field': 'Header'}");
    }
    for (Identifier name : columnList) {
      int field = name.place().check(() -> family.indexOf(name.name()));
      if (listed.contains(field) || claimed.contains(field)) {
        throw name.place()
            .error(
                listed.contains(field)
                    ? "'" + name + "' is listed twice"
                    : "an option also says where '" + name + "' comes from",
                "keep one");
      }
      listed.add(field);
    }
    if (!listed.isEmpty() && !unpivot.isEmpty()) {
      throw settings
          .placeOf("unpivot")
          .error("a gradebook is read by its headers", "take out the list of fields");
    }
  }

  /** Returns the two names that {@code unpivot} gives, or none. */
  static List<Literal> unpivotOf(Settings settings) {
    List<Literal> names = settings.list("unpivot");
    if (settings.has("unpivot") && names.size() != 2) {
      throw settings
          .placeOf("unpivot")
          .error(
              "unpivot names two fields",
              "write ['subject', 'grade']: the field for the headers, then the one for the cells");
    }
    return names;
  }

  /** Returns the fields that the file itself has to give, in the order of a file with no header. */
  List<Integer> fromFile() {
    return !listed.isEmpty()
        ? listed
        : IntStream.range(0, family.fields().size())
            .filter(field -> !claimed.contains(field) || headerOfField.containsKey(field))
            .boxed()
            .toList();
  }

  HeaderMatcher matcher() {
    return new HeaderMatcher(Maps.toMap(fromFile(), this::headerOf));
  }

  String headerOf(int field) {
    return headerOfField.getOrDefault(field, family.fields().get(field).name().toString());
  }

  /** Returns whether a file cannot do without a column for this field. */
  boolean isRequired(int field) {
    return !family.fields().get(field).isOptional()
        || headerOfField.containsKey(field)
        || listed.contains(field);
  }

  private int claim(Literal literal) {
    int field = literal.place().check(() -> family.indexOf(settings.name(literal)));
    if (!claimed.add(field)) {
      throw literal
          .place()
          .error("two options say where '" + settings.text(literal) + "' comes from", "keep one");
    }
    return field;
  }
}
