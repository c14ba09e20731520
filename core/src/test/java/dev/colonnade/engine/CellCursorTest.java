package dev.colonnade.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.colonnade.comparators.Direction;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.engine.embedded.MemoryStorage;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CellCursorTest {
  private static final Table TABLE =
      new Table(
          1,
          new FamilySchema(
              QualifiedName.of("main", "t"),
              List.of(new KeyField(Name.of("k"), FieldType.named("int"), Direction.ASC)),
              null,
              List.of(),
              0,
              TupleFormat.NONE,
              0),
          /* derived= */ true);

  /** With one byte, the transaction stages its change at once. */
  @ParameterizedTest
  @ValueSource(longs = {1, Long.MAX_VALUE})
  void aTransactionSeesItsChangeToWhatWasReadAhead(long stagingBytes) {
    try (Engine engine = new EmbeddedEngine(new MemoryStorage(), stagingBytes)) {
      engine.setTables(List.of(TABLE));
      try (Engine.Transaction load = engine.begin()) {
        for (int i = 0; i < 10_000; i++) {
          load.put(TABLE, new Cell(Ints.toByteArray(i), 1, Cell.NEVER, new byte[1]));
        }
        load.commit();
      }
      try (Engine.Transaction transaction = engine.begin()) {
        CellCursor cells = CellCursor.scan(transaction, TABLE);
        Iterators.advance(cells, 2000);
        transaction.remove(TABLE, Ints.toByteArray(4000), 2);
        assertThat(Streams.stream(cells).map(cell -> Ints.fromByteArray(cell.key())).toList())
            .isEqualTo(IntStream.range(2000, 10_000).filter(i -> i != 4000).boxed().toList());
      }
    }
  }
}
