package dev.colonnade.modeler.measure;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import dev.colonnade.Store;
import dev.colonnade.ddl.tree.Setting;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.Copier;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.derive.SortedView;
import dev.colonnade.internal.load.DistinctRecords;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.sort.ExternalSort;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.TupleFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Measures families and their views, in memory that does not grow with the data. */
public final class Measurements {
  private Measurements() {}

  /**
   * Measures a family and its views as they would be if a file were copied into it. The file is
   * read with the options of the model's own COPY into that family, if it has one.
   *
   * @throws InvalidInputException if the file cannot be read as records of the family
   */
  public static Map<QualifiedName, Measurement> ofFile(
      Model model, QualifiedName family, Path file) {
    if (!(model.schema().find(family).orElse(null) instanceof FamilySchema schema)) {
      throw new InvalidInputException(
          "'" + family.name() + "' is not a column family",
          "give data to a family; its views are measured with it");
    }
    Layout layout = Layout.detached(schema);
    List<Setting> options =
        model.bound().importInto(family).map(Statement.Copy::settings).orElse(List.of());
    return Copier.read(
        file,
        layout,
        model.bound().importInto(family).map(Statement.Copy::fields).orElse(List.of()),
        options,
        (unit, encodedRecords) -> ofEncoded(model, layout, unit, encodedRecords));
  }

  private static Map<QualifiedName, Measurement> ofEncoded(
      Model model, Layout layout, String unit, Iterator<EncodedRecord> encodedRecords) {
    try (ExternalSort sort = new ExternalSort(Measurements::scratch, ExternalSort.MEMORY)) {
      sort.addAll(encodedRecords);
      Iterator<EncodedRecord> sorted = sort.sorted();
      DistinguishingFields distinguishing = new DistinguishingFields(layout);
      DistinctRecords distinct = new DistinctRecords(sorted, /* keepLast= */ true, distinguishing);
      RowMeter meter = new RowMeter(layout);
      Map<QualifiedName, Measurement> views =
          measureViews(
              model,
              layout.schema(),
              Iterators.transform(
                  distinct,
                  encoded -> {
                    StoredRecord record = encoded.toRecord(layout);
                    distinguishing.exclude(record);
                    return record;
                  }),
              meter);
      DistinctRecords.Collision first = distinct.earliestCollision();
      Measurement.Loss loss =
          first == null
              ? null
              : new Measurement.Loss(
                  distinct.lost(),
                  distinct.total(),
                  first.describe(layout, unit),
                  distinguishing.fields());
      return ImmutableMap.<QualifiedName, Measurement>builder()
          .put(layout.schema().name(), meter.finish(loss))
          .putAll(views)
          .buildOrThrow();
    }
  }

  /**
   * Measures the model's families and views on the records of the store's families of the same
   * names. Where the model has another key, that shows which records it would lose.
   */
  public static Map<QualifiedName, Measurement> ofStore(Model model, Store store) {
    RecordStore source = Handles.records(store);
    return of(model, source.catalog(), source.read());
  }

  /**
   * As {@link #ofStore}, but of a cluster it reads only some rows of each table, and slowly. A view
   * is measured on its own rows if the store has it.
   */
  public static Map<QualifiedName, Measurement> ofSample(Model model, Store store) {
    Database source = Handles.database(store);
    if (!source.context().engine().isShared()) {
      return ofStore(model, store);
    }
    Catalog catalog = source.catalog();
    Map<QualifiedName, Measurement> all = of(model, catalog, source.sample());
    try (RecordReader reader = source.sample()) {
      for (Layout stored : catalog.layouts()) {
        QualifiedName name = stored.schema().name();
        if (stored.table().derived()
            && model.schema().find(name).orElse(null) instanceof ViewSchema view
            && view.computation() == null
            && catalog.schema().find(name).equals(Optional.of(view))) {
          RowMeter meter = new RowMeter(stored);
          reader.scan(stored).forEachRemaining(meter::add);
          all.put(name, meter.finish(null));
        }
      }
    }
    all.replaceAll((name, measured) -> measured.asSample());
    return all;
  }

  /** Closes {@code reader}. */
  private static Map<QualifiedName, Measurement> of(
      Model model, Catalog catalog, RecordReader reader) {
    Map<QualifiedName, Measurement> all = new LinkedHashMap<>();
    try (reader) {
      for (FamilySchema family : model.schema().all(FamilySchema.class)) {
        if (catalog.schema().find(family.name()).orElse(null) instanceof FamilySchema stored) {
          Layout layout = Layout.detached(family);
          RecordCursor records = reader.scan(catalog.layout(stored.name()));
          if (stored.equals(family)) {
            RowMeter meter = new RowMeter(layout);
            all.putAll(measureViews(model, family, records, meter));
            all.put(family.name(), meter.finish(null));
          } else {
            all.putAll(
                ofEncoded(model, layout, "stored record", reencode(records, stored, layout)));
          }
        }
      }
      all.putAll(ofComputedViews(model, catalog, reader));
    }
    return all;
  }

  /** Measures those that the store has as the model does, and the views that sort them. */
  static Map<QualifiedName, Measurement> ofComputedViews(
      Model model, Catalog catalog, RecordReader reader) {
    Map<QualifiedName, Measurement> all = new LinkedHashMap<>();
    for (ViewSchema view : model.schema().all(ViewSchema.class)) {
      if (view.computation() != null
          && catalog.schema().find(view.name()).equals(Optional.of(view))) {
        FamilySchema results = view.computation().results();
        Layout stored = catalog.records(results.name()).orElseThrow();
        all.putAll(measureViews(model, results, reader.scan(stored), new RowMeter(stored)));
      }
    }
    return all;
  }

  private static Iterator<EncodedRecord> reencode(
      Iterator<StoredRecord> records, FamilySchema stored, Layout layout) {
    List<Integer> sources =
        layout.schema().fieldNames().stream()
            .map(field -> stored.fieldNames().contains(field) ? stored.indexOf(field) : -1)
            .toList();
    long[] number = {0};
    return Iterators.transform(
        records,
        record -> {
          try {
            return layout.encode(
                sources.stream()
                    .map(source -> source < 0 ? TupleFormat.OMITTED : record.get(source))
                    .toList(),
                ++number[0]);
          } catch (InvalidInputException e) {
            throw e.at(
                stored.name() + ": stored record " + record.layout().describe(record.identity()));
          }
        });
  }

  /**
   * Passes the records to {@code meter}, and their entries in all the views through one more sort.
   */
  private static Map<QualifiedName, Measurement> measureViews(
      Model model, FamilySchema family, Iterator<StoredRecord> records, RowMeter meter) {
    Layout source = Layout.detached(family);
    List<SortedView> derivations =
        model.schema().viewsOf(family.name()).stream()
            .map(view -> new SortedView(source, Layout.detached(view.schemaOver(family))))
            .toList();
    List<Layout> views = derivations.stream().map(SortedView::target).toList();
    List<RowMeter> meters = views.stream().map(RowMeter::new).toList();
    Iterator<EncodedRecord> encodedRecords =
        Iterators.concat(
            Iterators.transform(
                records,
                record -> {
                  meter.add(record);
                  return derivedFrom(record, derivations).iterator();
                }));
    // The entries come mixed, but each view's are in its order; the origin says whose they are.
    try (ExternalSort sort = new ExternalSort(Measurements::scratch, ExternalSort.MEMORY)) {
      sort.addAll(encodedRecords);
      Iterator<EncodedRecord> sorted = sort.sorted();
      sorted.forEachRemaining(
          encoded ->
              meters
                  .get((int) encoded.origin())
                  .add(encoded.toRecord(views.get((int) encoded.origin()))));
    }
    Map<QualifiedName, Measurement> measured = new LinkedHashMap<>();
    Streams.forEachPair(
        views.stream(),
        meters.stream(),
        (view, each) -> measured.put(view.schema().name(), each.finish(null)));
    return measured;
  }

  /** Returns the entries of a record, each with the number of its view as its origin. */
  private static List<EncodedRecord> derivedFrom(StoredRecord record, List<SortedView> views) {
    List<EncodedRecord> entries = new ArrayList<>();
    for (int i = 0; i < views.size(); i++) {
      StoredRecord entry = views.get(i).entryOf(record);
      if (entry != null) {
        entries.add(new EncodedRecord(entry.cell().key(), entry.cell().payload(), 0, i));
      }
    }
    return entries;
  }

  private static Path scratch() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }
}
