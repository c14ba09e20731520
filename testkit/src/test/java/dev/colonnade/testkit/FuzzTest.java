package dev.colonnade.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.common.base.Splitter;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.fixtures.RandomValues;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredTuples;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Damaged input is refused with one of our own errors. */
class FuzzTest {
  private static final int RUNS = Rounds.of(10_000, 1_000_000);
  private static final List<FieldType> TYPES = RandomValues.everyType();

  private final Random random = new Random(1);
  private final RandomValues values = new RandomValues(1);
  private int accepted;
  private int refused;

  private byte[] damage(byte[] bytes) {
    byte[] copy =
        Arrays.copyOf(
            bytes, random.nextInt(4) == 0 ? 1 + random.nextInt(bytes.length + 4) : bytes.length);
    for (int i = random.nextInt(3); i > 0; i--) {
      copy[random.nextInt(copy.length)] =
          (byte) (random.nextBoolean() ? 0xc0 + random.nextInt(32) : random.nextInt(256));
    }
    return copy;
  }

  private void attempt(Object input, Runnable use) {
    try {
      use.run();
      accepted++;
    } catch (InvalidInputException | DamagedDataException e) {
      assertThat(e.getMessage()).as("%s", input).doesNotContain("Exception", ": null");
      refused++;
    } catch (RuntimeException e) {
      throw new AssertionError("on " + input, e);
    }
  }

  @AfterEach
  void bothOutcomesWereCommon() {
    assertThat(Math.min(accepted, refused)).isGreaterThan((accepted + refused) / 50);
  }

  @Test
  void tupleDecoder() {
    for (int i = 0; i < 3 * RUNS; i++) {
      FieldType type = values.pick(TYPES);
      byte[] bytes =
          damage(
              Tuple.of(values.of(type, true), values.of(FieldType.named("any"), true)).toBytes());
      TupleFormat format = new TupleFormat(List.of(Field.required(Name.of("v"), type)), true, 0);
      attempt(Bytes.copyOf(bytes), () -> StoredTuples.at(bytes, format).toList());
      attempt(
          Bytes.copyOf(bytes),
          () ->
              assertEquals(
                  Tuple.fromBytes(bytes),
                  Tuple.fromBytes(Tuple.copyOf(Tuple.fromBytes(bytes).toList()).toBytes())));
      attempt(Bytes.copyOf(bytes), () -> format.check(format.conform(Tuple.fromBytes(bytes))));
    }
  }

  @Test
  void keyDecoder() {
    List<FieldType> ordered = TYPES.stream().filter(FieldType::isOrdered).toList();
    for (int i = 0; i < RUNS / 100; i++) {
      List<KeyField> fields =
          Stream.of("a", "b")
              .map(
                  name ->
                      new KeyField(
                          Name.of(name),
                          values.pick(ordered),
                          values.pick(List.of(Direction.values()))))
              .toList();
      FamilySchema family =
          new FamilySchema(
              QualifiedName.of("main", "t"),
              fields.subList(0, 1),
              null,
              fields.subList(1, 2),
              0,
              TupleFormat.NONE,
              0);
      Engine engine = EmbeddedEngine.inMemory();
      try (Store store = Store.on(engine, StoreOptions.defaults())) {
        store.apply(Schema.empty().with(family), Migration.Removal.KEEP);
        Table table = new Table(1, family, /* derived= */ true);
        try (Engine.Transaction transaction = engine.begin()) {
          for (int j = 0; j < 100; j++) {
            Layout layout = Layout.detached(family);
            Cell cell =
                layout
                    .encode(
                        List.of(
                            values.of(fields.get(0).type(), false),
                            values.of(fields.get(1).type(), false)),
                        0)
                    .toRecord(layout)
                    .cell();
            transaction.put(table, new Cell(damage(cell.key()), 1, Cell.NEVER, cell.payload()));
          }
          transaction.commit();
        }
        try (RecordReader reader = Handles.records(store).read()) {
          reader
              .select(Handles.records(store).catalog().layout(family.name()), Selection.ALL, 100)
              .forEachRemaining(
                  record -> attempt(fields, () -> assertThat(record.identity()).hasSize(2)));
        }
        assertFalse(store.verify().isClean());
      }
    }
  }

  @Test
  void parserAndPlanner() throws IOException {
    List<List<String>> statements = new ArrayList<>();
    List<Schema> schemas = new ArrayList<>();
    for (String name : Script.NAMES) {
      String text =
          Script.named(name)
              .text()
              .replaceAll("(?s)\n----\n.*?(\n\n|$)", "\n")
              .replaceAll("(?m)^(--|@).*", "");
      Store store = Store.inMemory(Schema.empty());
      for (String statement : Splitter.on(';').omitEmptyStrings().trimResults().split(text)) {
        statements.add(
            Pattern.compile("'[^']*'|[\\w\\p{L}.]+|[<>]=|\\S")
                .matcher(statement)
                .results()
                .map(MatchResult::group)
                .toList());
        schemas.add(store.schema());
        attempt(statement, () -> Session.on(store).run(Source.of("fuzz", statement)));
      }
    }
    List<String> words =
        Stream.concat(
                statements.stream().flatMap(List::stream),
                Stream.of("'", "\"", "/*", "?", "1e999999999", "\0", "0x1", "😀"))
            .toList();
    for (int i = 0; i < RUNS; i++) {
      int chosen = random.nextInt(statements.size());
      List<String> tokens = new ArrayList<>(statements.get(chosen));
      int at = random.nextInt(tokens.size());
      switch (random.nextInt(5)) {
        case 0 -> tokens.remove(at);
        case 1 -> tokens.add(at, values.pick(words));
        case 2 -> tokens.set(at, values.pick(words));
        case 3 -> tokens.set(at, values.pick(tokens));
        default -> tokens.subList(at, tokens.size()).clear();
      }
      String text = String.join(" ", tokens);
      try (Store store = Store.inMemory(schemas.get(chosen))) {
        attempt(
            text,
            () -> {
              for (Statement statement : Ddl.parse(Source.of("fuzz", text))) {
                if (Session.on(store).execute(statement, List.of()) instanceof Rows rows) {
                  rows.toList();
                }
              }
              assertEquals(store.schema(), Ddl.schema(Ddl.print(store.schema())));
            });
      }
    }
  }
}
