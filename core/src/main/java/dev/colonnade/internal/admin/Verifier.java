package dev.colonnade.internal.admin;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hashing;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Cell;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.health.Verification;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.derive.View;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the engine's checksums, records against the schema, and views against their families. */
public final class Verifier {
  private static final int PROBLEMS_SHOWN = 5;

  private final RecordReader reader;
  private final List<String> problems = new ArrayList<>();
  private final Multiset<QualifiedName> counts = LinkedHashMultiset.create();
  private final Set<QualifiedName> brokenViews = new LinkedHashSet<>();
  private long records;

  private Verifier(RecordReader reader) {
    this.reader = reader;
  }

  /** Checks the store as it is at one moment. Writes may go on meanwhile. */
  public static Verification verify(Database database) {
    Verification found = check(database);
    // A shared engine has no such moment, so what seems wrong may be a write that came between.
    return database.isShared() && !found.problems().isEmpty()
        ? database.exclusively(() -> check(database))
        : found;
  }

  private static Verification check(Database database) {
    Catalog catalog = database.catalog();
    try (RecordReader reader = database.read()) {
      Verifier verifier = new Verifier(reader);
      try {
        database.engine().verifyChecksums();
      } catch (DamagedDataException e) {
        verifier.problems.add(e.problem());
      }
      catalog.layouts().stream().filter(layout -> !layout.isView()).forEach(verifier::checkFamily);
      return verifier.result();
    }
  }

  /** Rebuilds views from their families. */
  public static void repair(Database database, Set<QualifiedName> views) {
    if (!views.isEmpty()) {
      database.rebuild(views);
    }
  }

  private Verification result() {
    for (Multiset.Entry<QualifiedName> entry : counts.entrySet()) {
      if (entry.getCount() > PROBLEMS_SHOWN) {
        problems.add(
            entry.getElement()
                + ": and "
                + Wording.number(entry.getCount() - PROBLEMS_SHOWN)
                + " more");
      }
    }
    return new Verification(records, List.copyOf(problems), ImmutableSet.copyOf(brokenViews));
  }

  /** Sums of hashes show in two scans whether a view is right; only a wrong one costs lookups. */
  private void checkFamily(Layout family) {
    List<View> views = family.views();
    long[] expected = new long[views.size()];
    forEach(
        family,
        record -> {
          records++;
          checkRecord(record);
          for (int i = 0; i < expected.length; i++) {
            expected[i] += hash(views.get(i).entryOf(record));
          }
        });
    if (counts.contains(family.schema().name())) {
      // A view may hold the last good copy of a damaged record, so it is not to be rebuilt.
      return;
    }
    for (int i = 0; i < expected.length; i++) {
      Layout view = views.get(i).layout();
      long[] actual = {0};
      forEach(
          view,
          entry -> {
            records++;
            actual[0] += hash(entry.cell());
          });
      if (actual[0] != expected[i] && !counts.contains(view.schema().name())) {
        findDifferences(family, views.get(i));
      }
    }
  }

  private static void checkRecord(StoredRecord record) {
    Layout layout = record.layout();
    if (!Arrays.equals(layout.keyOf(layout.accept(0, record.identity())), record.cell().key())) {
      throw new InvalidInputException("it is stored out of order");
    }
    layout.schema().format().check(record.value());
  }

  private void findDifferences(Layout family, View view) {
    Layout layout = view.layout();
    forEach(
        family,
        record -> {
          Cell expected = view.entryOf(record);
          Cell actual =
              expected == null ? null : reader.cells().get(layout.table(), expected.key());
          if (hash(actual) != hash(expected)) {
            String fault = actual == null ? " is missing" : " is out of date";
            report(layout, "the entry for " + family.describe(record.identity()) + fault);
          }
        });
    int[] sources =
        family.schema().identity().stream()
            .mapToInt(field -> layout.schema().indexOf(field.name()))
            .toArray();
    forEach(
        layout,
        entry -> {
          StoredRecord record =
              reader.get(family, IntStream.of(sources).mapToObj(entry.identity()::get).toList());
          if (record == null || !Arrays.equals(view.keyOf(record), entry.cell().key())) {
            report(
                layout, "the entry " + layout.describe(entry.identity()) + " belongs to no record");
          }
        });
  }

  /** Reports, and goes on after, a bad record; damage underneath ends the scan. */
  private void forEach(Layout layout, Consumer<StoredRecord> check) {
    try {
      RecordCursor all = reader.scan(layout);
      while (all.hasNext()) {
        StoredRecord record = all.next();
        try {
          check.accept(record);
        } catch (InvalidInputException | DamagedDataException e) {
          report(layout, "record " + nameOf(record) + ": " + e.problem());
        }
      }
    } catch (DamagedDataException e) {
      report(layout, e.problem());
    }
  }

  private static String nameOf(StoredRecord record) {
    try {
      return record.layout().describe(record.identity());
    } catch (DamagedDataException e) {
      return Values.describe(Bytes.copyOf(record.cell().key()));
    }
  }

  private void report(Layout layout, String problem) {
    QualifiedName name = layout.schema().name();
    if (counts.add(name, 1) < PROBLEMS_SHOWN) {
      problems.add(name + ": " + problem);
    }
    if (layout.isView()) {
      brokenViews.add(name);
    }
  }

  private static long hash(@Nullable Cell cell) {
    if (cell == null) {
      return 0;
    }
    ByteBuffer bytes = ByteBuffer.allocate(16 + cell.key().length + cell.payload().length);
    bytes.putLong(cell.timestamp()).putLong(cell.expiresAt()).put(cell.key()).put(cell.payload());
    return Hashing.farmHashFingerprint64().hashBytes(bytes.array()).asLong();
  }
}
