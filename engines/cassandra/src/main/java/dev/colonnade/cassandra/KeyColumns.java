package dev.colonnade.cassandra;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The primary key of a family's table: turns order bytes into its values, and back. Immutable. */
final class KeyColumns {
  /** A partition key of Cassandra's cannot be missing or empty; this column, always 0, fills it. */
  private static final String FILLER = "\"Row\"";

  /** Cassandra's limit on a partition key, which counts three more bytes for each component. */
  private static final int MAX_BYTES = 65_535;

  private final String family;
  private final List<Component> components = new ArrayList<>();
  private final int fieldCount;
  private final int partitionSize;
  private final boolean filled;

  KeyColumns(FamilySchema layout) {
    this.family = layout.name().toString();
    layout.key().forEach(field -> components.add(Component.of(field)));
    this.fieldCount = components.size();
    Bucket bucket = layout.bucket();
    if (bucket != null) {
      components.add(
          Component.bucket(layout.identity().get(layout.indexOf(bucket.field())).direction()));
    }
    this.partitionSize = components.size();
    this.filled = partitionSize == 0 || (partitionSize == 1 && components.get(0).canBeEmpty());
    layout.columnName().forEach(field -> components.add(Component.of(field)));
  }

  /** Returns the declarations of the key's columns, then {@code others}, then the PRIMARY KEY. */
  String declarations(String others) {
    List<String> lines = new ArrayList<>(Lists.transform(components, Component::declaration));
    if (filled) {
      lines.add(FILLER + " tinyint");
    }
    List<String> key = new ArrayList<>(List.of("(" + partitionNames() + ")"));
    key.addAll(clusteringNames());
    return String.join(", ", lines)
        + ", "
        + others
        + ", PRIMARY KEY ("
        + String.join(", ", key)
        + ")";
  }

  String partitionNames() {
    return Stream.concat(
            components.stream().limit(partitionSize).map(Component::cql),
            filled ? Stream.of(FILLER) : Stream.empty())
        .collect(joining(", "));
  }

  List<String> clusteringNames() {
    return Lists.transform(clustering(), Component::cql);
  }

  /** Returns the terms of an ORDER BY for stored order or its mirror; empty if there are none. */
  String order(boolean reversed) {
    return clustering().stream()
        .map(each -> each.cql() + (each.descends() != reversed ? " DESC" : " ASC"))
        .collect(joining(", "));
  }

  String where(Restriction restriction) {
    return " WHERE "
        + Stream.concat(
                restriction.conditions(components).stream(),
                filled ? Stream.of(FILLER + " = 0") : Stream.empty())
            .collect(joining(" AND "));
  }

  private List<Component> clustering() {
    return components.subList(partitionSize, components.size());
  }

  /** Returns the start of {@code key} that names its partition, or null if it is shorter. */
  byte @Nullable [] partitionOf(byte[] key) {
    return prefixOf(key, partitionSize);
  }

  /** As above, without a bucket. */
  byte @Nullable [] rowFieldsOf(byte[] key) {
    return prefixOf(key, fieldCount);
  }

  /** Returns whether {@code span} is that of one whole key. */
  boolean isOneKey(Span span) {
    return span.equals(Span.of(span.start().prefix()))
        && prefixOf(span.start().prefix(), components.size()) != null;
  }

  private byte @Nullable [] prefixOf(byte[] key, int count) {
    KeyReader in = new KeyReader(key);
    try {
      for (Component component : components.subList(0, count)) {
        if (!in.hasRemaining()) {
          return null;
        }
        component.skip(in);
      }
    } catch (IllegalArgumentException e) {
      throw notAKey();
    }
    return Arrays.copyOf(key, in.position());
  }

  /** Returns the restriction that selects a whole key. */
  Restriction of(byte[] key) {
    return new Restriction(valuesOf(key), null, null);
  }

  /** Returns the restrictions, in stored order, that select a span within one partition. */
  List<Restriction> of(Span span) {
    if (span.isEmpty()) {
      return List.of();
    }
    Restriction.Edge start = edgeOf(span.start());
    int bytes = 0;
    for (ByteBuffer value : start.values().subList(0, partitionSize)) {
      bytes += value.remaining() + 3;
    }
    // No row has so long a key, and Cassandra would refuse to look for it.
    return bytes + 4 > MAX_BYTES
        ? List.of()
        : Restriction.between(start, edgeOf(span.end()), partitionSize);
  }

  private Restriction.Edge edgeOf(Cut cut) {
    return new Restriction.Edge(valuesOf(cut.prefix()), cut.isAfter());
  }

  private List<ByteBuffer> valuesOf(byte[] prefix) {
    List<ByteBuffer> values = new ArrayList<>(components.size());
    try {
      for (KeyReader in = new KeyReader(prefix); in.hasRemaining(); ) {
        checkArgument(values.size() < components.size());
        values.add(components.get(values.size()).toCql(prefix, in));
      }
    } catch (IllegalArgumentException e) {
      throw notAKey();
    }
    return values;
  }

  /** Only a page token brings order bytes that Colonnade has not just written. */
  private InvalidInputException notAKey() {
    return new InvalidInputException(
        "the page token names no place in " + family, "start again from the first page");
  }

  /** Returns the order bytes of a result that starts with {@link #partitionNames}. */
  byte[] partitionIn(Row row) {
    return keyIn(row, new byte[0], components.subList(0, partitionSize));
  }

  /** Returns the key of a result that starts with {@link #clusteringNames}. */
  byte[] keyIn(Row row, byte[] partition) {
    return keyIn(row, partition, clustering());
  }

  private static byte[] keyIn(Row row, byte[] prefix, List<Component> columns) {
    KeyWriter out = new KeyWriter();
    out.writeRaw(prefix);
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).toKey(requireNonNull(row.getBytesUnsafe(i)), out);
    }
    return out.toByteArray();
  }
}
