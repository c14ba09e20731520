package dev.colonnade.formats;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.Cursor;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A directory of files, and a store in memory to copy them to and from. */
record Folder(Path directory, Store store) {
  Folder(Path directory, String schema) {
    this(directory, Store.inMemory(Ddl.schema(schema)));
  }

  void save(String name, String text) throws IOException {
    Files.writeString(directory.resolve(name), text);
  }

  OutputStream create(String name) throws IOException {
    return Files.newOutputStream(directory.resolve(name));
  }

  private Statement parse(String statement) {
    return Ddl.parse(new Source("script", statement, directory)).get(0);
  }

  /** Runs the words after COPY, and returns its message. */
  @CanIgnoreReturnValue
  String copy(String words) {
    return copy(
        words, new CopyStreams(InputStream.nullInputStream(), OutputStream.nullOutputStream()));
  }

  @CanIgnoreReturnValue
  String copy(String words, CopyStreams streams) {
    Statement.Copy copy = (Statement.Copy) parse("COPY " + words);
    RecordStore records = Handles.records(store);
    Layout layout =
        records.catalog().layout(store.family(copy.family().name().toString()).schema().name());
    return new Copier(records, copy, layout, Literals.CONSTANT, streams).run().message();
  }

  String copyRefusal(String words) {
    return assertThrows(ScriptException.class, () -> copy(words)).getMessage();
  }

  /** Writes records as an INSERT lists them, to a family that has a KEY and no COLUMN. */
  void put(String family, String records) {
    FamilySchema schema = store.family(family).schema();
    for (var row : ((Statement.Insert) parse("INSERT INTO t VALUES " + records)).rows()) {
      List<Object> values = new ArrayList<>();
      row.values()
          .forEach(
              each -> values.add(Literals.CONSTANT.read(each, schema.fields().get(values.size()))));
      store
          .family(family)
          .row(values.get(0))
          .put(ColumnKey.of(), Tuple.copyOf(values.subList(1, values.size())));
    }
  }

  /** Returns the records of a family, as in {@code [1, 'a'], [2, NULL]}. */
  String contentOf(String family) {
    int width = store.family(family).schema().fields().size();
    try (Cursor<Column> columns = store.family(family).scan()) {
      return columns.stream()
          .map(
              each ->
                  Stream.of(
                          each.rowKey().components(),
                          each.name().components(),
                          each.value().toList(),
                          Collections.nCopies(width, null))
                      .flatMap(List::stream)
                      .limit(width)
                      .toList())
          .map(Values::toLiteral)
          .collect(joining(", "));
    }
  }

  /** Opens a file with its options, as FROM does for a SELECT of these expressions. */
  <T> T open(String file, String selected, Function<DataFile, T> use) {
    Select select = (Select) parse("SELECT " + selected + " FROM " + file);
    return DataFile.open(
        select.from().file(),
        Literals.CONSTANT,
        Needs.of(select, select.from().name()),
        () -> directory,
        use);
  }

  /** Returns the records of a file, with just these fields if there are any. */
  String read(String file, String... fields) {
    List<Name> named = Stream.of(fields).map(Name::of).toList();
    return open(
        file,
        named.isEmpty() ? "*" : String.join(", ", fields),
        data -> {
          Layout layout = Layout.detached(data.flat());
          List<Integer> shown =
              (named.isEmpty()
                      ? data.columns().stream().map(each -> each.field().name())
                      : named.stream())
                  .map(layout.schema()::indexOf)
                  .toList();
          return data.read(
              records ->
                  Streams.stream(records)
                      .map(each -> shown.stream().map(each.toRecord(layout)::get).toList())
                      .map(Values::toLiteral)
                      .collect(joining(", ")));
        });
  }

  String readRefusal(String file, String... fields) {
    return assertThrows(ScriptException.class, () -> read(file, fields)).getMessage();
  }

  /** Returns the fields of a file, as in {@code name text, grade decimal}. */
  String fieldsOf(String file) {
    return open(
        file,
        "*",
        data ->
            data.columns().stream()
                .map(each -> each.field().name() + " " + each.field().type().shortName())
                .collect(joining(", ")));
  }

  /** Returns what reading a file passes over. */
  String notesOf(String file) {
    return open(
        file,
        "*",
        data -> {
          data.read(records -> Streams.stream(records).count());
          return String.join("\n", data.notes());
        });
  }
}
