package dev.colonnade.internal.catalog;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.Direction;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredFields;
import dev.colonnade.internal.codec.StoredTuples;
import dev.colonnade.internal.derive.Schedule;
import dev.colonnade.internal.stage.Stages;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.FormerNames;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored form of a catalog: a MessagePack array of a version and a map. See docs/format.md. */
public final class CatalogFormat {
  static final long VERSION = 3;

  private CatalogFormat() {}

  /** Returns what stands in for the catalog while a clone is being filled. */
  public static byte[] incomplete() {
    return Tuple.of(1, null).toBytes();
  }

  /** Writes a catalog. */
  public static byte[] encode(Catalog catalog) {
    Schema schema = catalog.schema();
    Map<String, String> versions = new TreeMap<>();
    for (FieldType type : sortingTypesOf(schema)) {
      versions.put(type.order().comparator().name(), type.order().comparator().version());
    }
    versions.putAll(catalog.otherVersions());
    Map<String, Object> out = new LinkedHashMap<>();
    out.put("next_table", catalog.nextId());
    out.put("comparators", versions);
    out.put("keyspaces", texts(schema.keyspaces()));
    out.put("definitions", Lists.transform(schema.definitions(), each -> encode(each, catalog)));
    if (catalog.hasCounts()) {
      out.put("counted", true);
    }
    catalog.schedule().ifPresent(list -> out.put("schedule", list.layout().table().id()));
    if (!catalog.history().retired().isEmpty()) {
      out.put("retired", catalog.history().retired());
    }
    catalog.secret().ifPresent(key -> out.put("secret", key));
    catalog.upcoming().ifPresent(next -> out.put("upcoming", Bytes.copyOf(encode(next))));
    return Tuple.of(catalog.format(), out).toBytes();
  }

  /** Returns the types by whose order something stored was sorted, grouped or chosen. */
  private static Set<FieldType> sortingTypesOf(Schema schema) {
    Stream<FieldType> read =
        schema.all(ViewSchema.class).stream()
            .flatMap(view -> Stream.ofNullable(view.computation()))
            .flatMap(Computation::typesRead)
            .filter(FieldType::isOrdered);
    return Stream.concat(
            schema.tables().stream()
                .flatMap(table -> table.identity().stream())
                .map(KeyField::type),
            read)
        .collect(toImmutableSet());
  }

  private static Map<String, @Nullable Object> encode(Definition definition, Catalog catalog) {
    Map<String, @Nullable Object> out = new LinkedHashMap<>();
    out.put("kind", definition.noun());
    out.put("name", encode(definition.name()));
    if (definition instanceof NamedQuery query) {
      out.put("from", encode(query.from()));
      out.put("text", query.text());
      return out;
    }
    Layout layout = catalog.stored(definition.name()).orElseThrow();
    FamilySchema schema = layout.schema();
    out.put("table", layout.table().id());
    StoredFields storage = layout.storage();
    if (!storage.names().isEmpty()) {
      out.put(
          "stored_names",
          storage.names().entrySet().stream()
              .map(e -> texts(List.of(e.getKey(), e.getValue())))
              .toList());
    }
    if (!storage.slots().isEmpty()) {
      out.put("slots", Lists.transform(storage.slots(), CatalogFormat::encode));
    }
    if (!(definition instanceof ViewSchema view)) {
      out.putAll(encode(schema));
      FormerNames was = catalog.history().formerNamesOf(definition.name());
      if (!was.equals(FormerNames.NONE)) {
        out.put("was", encode(was));
      }
      return out;
    }
    out.putAll(encodeOrder(schema));
    out.put("family", encode(view.family()));
    out.put("copied", view.copied() == null ? null : texts(view.copied()));
    if (view.unique()) {
      out.put("unique", true);
    }
    if (view.computation() != null) {
      out.put("select", encode(view.computation()));
    }
    return out;
  }

  private static Map<String, @Nullable Object> encodeOrder(FamilySchema schema) {
    Bucket bucket = schema.bucket();
    Map<String, @Nullable Object> out = new LinkedHashMap<>();
    out.put("key", Lists.transform(schema.key(), CatalogFormat::encode));
    out.put(
        "bucket", bucket == null ? null : List.of(bucket.unit().name(), bucket.field().toString()));
    out.put("column", Lists.transform(schema.columnName(), CatalogFormat::encode));
    out.put("super_depth", schema.superDepth());
    return out;
  }

  private static Map<String, @Nullable Object> encode(FamilySchema schema) {
    Map<String, @Nullable Object> out = encodeOrder(schema);
    out.put("value", Lists.transform(schema.format().fields(), CatalogFormat::encode));
    out.put("open", schema.format().open());
    out.put("field_count", schema.format().fieldCount());
    out.put("ttl", schema.ttl());
    if (schema.blindWrites()) {
      out.put("blind_writes", true);
    }
    return out;
  }

  private static Map<String, Object> encode(Computation select) {
    return ImmutableMap.of(
        "text", select.text(),
        "sources",
            Lists.transform(
                select.sources(),
                source ->
                    List.of(
                        encode(source.name()),
                        texts(source.identity()),
                        Lists.transform(source.fields(), CatalogFormat::encode))),
        "groups", select.groups(),
        "results", encode(select.results()),
        "plan", select.plan());
  }

  private static List<Object> encode(FormerNames was) {
    return List.of(
        Lists.transform(was.family(), CatalogFormat::encode),
        was.fields().entrySet().stream()
            .map(e -> List.of(e.getKey().toString(), texts(e.getValue())))
            .toList());
  }

  private static List<String> texts(List<Name> names) {
    return Lists.transform(names, Name::toString);
  }

  private static List<String> encode(QualifiedName name) {
    return List.of(name.keyspace().toString(), name.name().toString());
  }

  private static List<@Nullable Object> encode(KeyField field) {
    FieldType type = field.type();
    return Arrays.asList(
        field.name().toString(),
        type.name(),
        type.collation().orElse(null),
        field.direction().name());
  }

  private static List<@Nullable Object> encode(Field field) {
    FieldType type = field.type();
    Object fallback = field.defaultValue();
    return Arrays.asList(
        field.name().toString(),
        type.name(),
        type.collation().orElse(null),
        field.nullable(),
        fallback == null ? null : Tuple.of(fallback).toBytes());
  }

  /**
   * Reads a catalog.
   *
   * @throws StoreUnavailableException if this program would misread the store's data
   */
  public static Catalog decode(byte[] bytes) {
    try {
      Tuple stored = Tuple.fromBytes(bytes);
      long version = stored.get(0, Long.class);
      if (version < 1 || version > VERSION) {
        throw new StoreUnavailableException(
            "the store has format "
                + version
                + ", and this Colonnade reads formats up to "
                + VERSION,
            "open it with the version that wrote it, or a later one");
      } else if (stored.get(1) == null) {
        throw new StoreUnavailableException(
            "the store is a clone that was not completed", "run the clone again");
      }
      Node root = new Node(stored.get(1));
      Catalog catalog = decodeCatalog(root, version);
      Catalog upcoming = root.get("upcoming").unlessNull(next -> decode(next.as(byte[].class)));
      return upcoming == null ? catalog : catalog.preparing(upcoming);
    } catch (InvalidInputException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new DamagedDataException("the catalog is damaged: " + e.getMessage(), e);
    }
  }

  private static Catalog decodeCatalog(Node root, long format) {
    Schema schema = Schema.empty();
    for (Name keyspace : root.get("keyspaces").list(Node::name)) {
      schema = schema.withKeyspace(keyspace);
    }
    Map<QualifiedName, Integer> ids = new HashMap<>();
    Map<QualifiedName, StoredFields> storages = new HashMap<>();
    Map<QualifiedName, FormerNames> formerNames = new HashMap<>();
    for (Node node : root.get("definitions").list(each -> each)) {
      Definition definition = decodeDefinition(node, schema);
      schema = schema.with(definition);
      if (!(definition instanceof NamedQuery)) {
        ids.put(definition.name(), node.get("table").as(int.class));
        storages.put(
            definition.name(),
            new StoredFields(
                node.get("stored_names").orEmpty().byName(Node::name),
                node.get("slots").orEmpty().list(CatalogFormat::decodeField)));
        Node was = node.get("was");
        if (was.value() != null) {
          formerNames.put(
              definition.name(),
              new FormerNames(
                  was.at(0).list(Node::qualifiedName),
                  was.at(1).byName(names -> names.list(Node::name))));
        }
      }
    }
    Optional.ofNullable(root.get("schedule").unlessNull(each -> each.as(int.class)))
        .ifPresent(id -> ids.put(Schedule.SCHEMA.name(), id));
    Map<String, String> otherVersions = new HashMap<>();
    for (FieldType type : sortingTypesOf(schema)) {
      ColumnComparator<?> comparator = type.order().comparator();
      String stored = root.get("comparators").get(comparator.name()).text();
      if (type.collation().isEmpty()) {
        checkVersion(comparator.name(), stored, comparator.version());
      } else if (!stored.equals(comparator.version())) {
        otherVersions.put(comparator.name(), stored);
      }
    }
    List<Long> retired = root.get("retired").orEmpty().list(each -> each.as(Long.class));
    return new Catalog(
        new Wiring(
            schema,
            ids,
            storages,
            root.get("next_table").as(int.class),
            root.get("counted").isTrue(),
            format),
        new SchemaHistory(ImmutableSet.copyOf(retired), formerNames),
        otherVersions,
        root.get("secret").unlessNull(key -> key.as(Bytes.class)));
  }

  /**
   * Collated text is stored beside its sort key, but a plug-in's bytes only its own version can
   * read.
   */
  private static void checkVersion(String comparator, String stored, String present) {
    if (!stored.equals(present)) {
      throw new StoreUnavailableException(
          "the store was sorted by version '"
              + stored
              + "' of "
              + comparator
              + ", and this program has version '"
              + present
              + "'",
          "open it with that version; to change versions, COPY the data out with the old one and"
              + " into a new store with the new");
    }
  }

  private static Definition decodeDefinition(Node node, Schema earlier) {
    QualifiedName name = node.get("name").qualifiedName();
    String kind = node.get("kind").text();
    if (kind.equals("query")) {
      return new NamedQuery(name, node.get("from").qualifiedName(), node.get("text").text());
    }
    if (!kind.equals("view")) {
      return decodeFamily(node, name);
    }
    Function<Node, ViewSchema.Part> part =
        p -> new ViewSchema.Part(p.at(0).name(), p.at(3).as(Direction.class));
    return new ViewSchema(
        name,
        node.get("family").qualifiedName(),
        node.get("key").list(part),
        bucketOf(node),
        node.get("column").list(part),
        node.get("super_depth").as(int.class),
        node.get("copied").unlessNull(copied -> copied.list(Node::name)),
        node.get("unique").isTrue(),
        node.get("select").unlessNull(select -> decodeComputation(select, name, earlier)));
  }

  private static Computation decodeComputation(Node node, QualifiedName view, Schema earlier) {
    List<Computation.Source> sources =
        node.get("sources")
            .list(
                source ->
                    new Computation.Source(
                        source.at(0).qualifiedName(),
                        source.at(1).list(Node::name),
                        source.at(2).list(CatalogFormat::decodeField)));
    FamilySchema results = decodeFamily(node.get("results"), view);
    return new Computation(
        node.get("text").text(),
        sources,
        node.get("groups").isTrue(),
        results,
        Stages.migrated(node.get("plan").as(Bytes.class), sources, earlier, results));
  }

  private static @Nullable Bucket bucketOf(Node table) {
    return table
        .get("bucket")
        .unlessNull(b -> new Bucket(b.at(0).as(Bucket.Unit.class), b.at(1).name()));
  }

  private static FamilySchema decodeFamily(Node node, QualifiedName name) {
    Function<Node, KeyField> keyField =
        f -> new KeyField(f.at(0).name(), typeOf(f), f.at(3).as(Direction.class));
    return new FamilySchema(
            name,
            node.get("key").list(keyField),
            bucketOf(node),
            node.get("column").list(keyField),
            node.get("super_depth").as(int.class),
            new TupleFormat(
                node.get("value").list(CatalogFormat::decodeField),
                node.get("open").as(boolean.class),
                node.get("field_count").as(int.class)),
            node.get("ttl").as(int.class))
        .withBlindWrites(node.get("blind_writes").isTrue());
  }

  private static Field decodeField(Node field) {
    FieldType type = typeOf(field);
    TupleFormat alone = TupleFormat.of(List.of(Field.required(field.at(0).name(), type)));
    Object fallback =
        field
            .at(4)
            .unlessNull(b -> StoredTuples.at(b.as(byte[].class), alone).get(0, Object.class));
    return new Field(field.at(0).name(), type, field.at(3).as(boolean.class), fallback);
  }

  private static FieldType typeOf(Node field) {
    String name = field.at(1).text();
    String collation = field.at(2).unlessNull(Node::text);
    try {
      FieldType type = FieldType.named(name);
      return collation == null ? type : type.collate(collation);
    } catch (InvalidInputException e) {
      throw new StoreUnavailableException(
          "the store needs a comparator that is missing: " + e.problem(),
          "put its plug-in on the class path; the command takes --classpath JAR");
    }
  }

  /** A part of the decoded catalog. What is not of the expected shape is refused, not cast. */
  private record Node(@Nullable Object value) {
    <T> T as(Class<T> type) {
      if (value == null) {
        throw new IllegalArgumentException("an entry is missing");
      }
      return Values.as(value, type);
    }

    Node get(String key) {
      return new Node(as(Map.class).get(key));
    }

    Node at(int index) {
      return new Node(as(List.class).get(index));
    }

    <T> List<T> list(Function<Node, T> element) {
      return IntStream.range(0, as(List.class).size()).mapToObj(this::at).map(element).toList();
    }

    <T> @Nullable T unlessNull(Function<Node, T> read) {
      return value == null ? null : read.apply(this);
    }

    /** Reads a list of pairs. */
    <T> Map<Name, T> byName(Function<Node, T> second) {
      return list(pair -> pair).stream()
          .collect(toImmutableMap(pair -> pair.at(0).name(), pair -> second.apply(pair.at(1))));
    }

    Node orEmpty() {
      return value == null ? new Node(List.of()) : this;
    }

    boolean isTrue() {
      return value != null && as(Boolean.class);
    }

    String text() {
      return as(String.class);
    }

    Name name() {
      return Name.of(text());
    }

    QualifiedName qualifiedName() {
      return new QualifiedName(at(0).name(), at(1).name());
    }
  }
}
