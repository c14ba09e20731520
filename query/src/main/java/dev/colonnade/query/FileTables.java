package dev.colonnade.query;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.DataFile;
import dev.colonnade.formats.Needs;
import dev.colonnade.internal.catalog.ProgramSchema;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.load.BulkLoad;
import dev.colonnade.internal.load.DistinctRecords;
import dev.colonnade.internal.read.RecordSource;
import dev.colonnade.internal.sort.ExternalSort;
import dev.colonnade.internal.sort.SpooledCells;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The files of one run of a SELECT, each read into a temporary table beside those of the store. */
final class FileTables implements AutoCloseable {
  private final Select written;
  private final Literals arguments;
  private final Supplier<Path> scratch;
  private final Map<Integer, SpooledCells> cells = new HashMap<>();
  private final List<String> notes = new ArrayList<>();
  private ProgramSchema catalog;

  FileTables(Select written, ProgramSchema catalog, Literals arguments, Supplier<Path> scratch) {
    this.written = written;
    this.catalog = catalog;
    this.arguments = arguments;
    this.scratch = scratch;
  }

  /**
   * Reads the files, and returns the SELECT as it reads their tables. A file has no order to spare
   * it a sort.
   */
  Select load() {
    return written
        .withFiltering(true)
        .withSources(
            table ->
                table.name().file() == null ? table : new From.Table(load(table), table.label()));
  }

  private Reference load(From.Table source) {
    Reference table = source.name();
    Name alias = source.label().name();
    Reference.File file = requireNonNull(table.file());
    return DataFile.open(
        file,
        arguments,
        Needs.of(written, alias),
        scratch,
        data -> {
          FamilySchema flat = data.flat();
          List<Name> joined =
              data.duplicates() == BulkLoad.Duplicates.ERROR ? List.of() : joinKey(source, flat);
          List<Name> key = joined.isEmpty() ? data.key() : joined;
          if (key.isEmpty()
              && written
                  .selects()
                  .anyMatch(
                      each ->
                          each.limits().perRow() != null
                              && each.sources().findFirst().equals(Optional.of(source)))) {
            throw table
                .place()
                .error(
                    "a file has no rows, which PER ROW LIMIT needs",
                    "name the fields that make one, as in WITH key = ['class']");
          }
          QualifiedName name =
              QualifiedName.firstFree(Schema.MAIN, flat.name().name().toString(), catalog::isFree);
          catalog =
              catalog.beside(
                  keyedBy(key, joined.isEmpty() ? flat.identityNames() : List.of(), flat)
                      .named(name));
          Layout layout = catalog.layout(name);
          SpooledCells spool = new SpooledCells(scratch.get());
          cells.put(layout.table().id(), spool);
          data.read(
              records ->
                  key.isEmpty() && flat.identity().size() == 1
                      ? spool.fill(records)
                      : sortInto(spool, layout, records, data, !joined.isEmpty()));
          data.notes()
              .forEach(note -> notes.add(Wording.visible(file.path().text()) + ": " + note));
          return Reference.to(name, table.place());
        });
  }

  /**
   * Returns the fields of a file that its JOIN gives with =, for each value of which the option
   * duplicates keeps one record.
   */
  private List<Name> joinKey(From.Table source, FamilySchema file) {
    From.Join join =
        written
            .selects()
            .flatMap(each -> each.joins().stream())
            .filter(each -> each.right().equals(source))
            .findFirst()
            .orElse(null);
    if (join == null) {
      return List.of();
    }
    Name alias = source.label().name();
    Predicate<Identifier> isOwn =
        field ->
            field.qualifier() == null ? file.has(field.name()) : field.qualifier().equals(alias);
    Set<Name> key = new LinkedHashSet<>(Lists.transform(join.using(), Identifier::name));
    for (Expression condition : join.on()) {
      for (int side = 0; side < 2 && Syntax.EQUAL.isFormOf(condition); side++) {
        if (condition.operands().get(side) instanceof Expression.FieldValue value
            && isOwn.test(value.field())
            && condition.operands().get(1 - side).fields().noneMatch(isOwn)) {
          key.add(value.field().name());
        }
      }
    }
    return List.copyOf(key);
  }

  private static FamilySchema keyedBy(List<Name> key, List<Name> order, FamilySchema flat) {
    Function<Name, KeyField> part =
        name -> new KeyField(flat.field(name).name(), flat.field(name).type(), Direction.ASC);
    return new FamilySchema(
        flat.name(),
        key.stream().map(part).toList(),
        null,
        order.stream().filter(name -> !key.contains(name)).map(part).toList(),
        0,
        TupleFormat.of(
            flat.fields().stream()
                .filter(field -> !key.contains(field.name()) && !order.contains(field.name()))
                .toList()),
        0);
  }

  /** No JOIN finds a record that has a null in its key. */
  private SpooledCells sortInto(
      SpooledCells spool,
      Layout layout,
      Iterator<EncodedRecord> records,
      DataFile data,
      boolean isJoined) {
    Layout flat = Layout.detached(data.flat());
    int[] sources =
        layout.fields().stream().mapToInt(field -> flat.schema().indexOf(field.name())).toArray();
    try (ExternalSort sort = new ExternalSort(scratch, ExternalSort.MEMORY)) {
      records.forEachRemaining(
          encoded -> {
            StoredRecord record = encoded.toRecord(flat);
            List<@Nullable Object> values = IntStream.of(sources).mapToObj(record::get).toList();
            try {
              if (!isJoined || !values.subList(0, layout.identitySize()).contains(null)) {
                sort.add(layout.encode(values, encoded.origin()));
              }
            } catch (InvalidInputException e) {
              throw new InvalidInputException(
                      e.problem(), "a field that is a key cannot be null, or very long")
                  .at(data.unit() + " " + encoded.origin());
            }
          });
      DistinctRecords distinct =
          new DistinctRecords(sort.sorted(), data.duplicates() == BulkLoad.Duplicates.LAST);
      spool.fill(distinct);
      DistinctRecords.Collision collision = distinct.earliestCollision();
      if (collision != null && data.duplicates() == BulkLoad.Duplicates.ERROR) {
        throw new InvalidInputException(
            collision.describe(layout, data.unit()),
            "keep one of each WITH duplicates = 'first' or 'last'");
      }
      return spool;
    }
  }

  /** Returns the store's catalog, with the tables of the files that have been loaded. */
  ProgramSchema catalog() {
    return catalog;
  }

  /** Returns what was passed over in the files. */
  List<String> notes() {
    return notes;
  }

  /** Returns what reads those tables, and the others from {@code store}. */
  RecordSource beside(RecordSource store) {
    return new Overlaid(store, cells);
  }

  @Override
  public void close() {
    cells.values().forEach(SpooledCells::close);
  }
}
