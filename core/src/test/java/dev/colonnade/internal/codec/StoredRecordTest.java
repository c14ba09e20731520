package dev.colonnade.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.comparators.Direction;
import dev.colonnade.engine.Cell;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.fixtures.RandomValues;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A record decodes the fields that are asked for, and no others. */
class StoredRecordTest {
  private static final List<FieldType> TYPES = RandomValues.everyType();

  private final Random random = new Random(1);
  private final RandomValues values = new RandomValues(1);

  /** Returns a record whose field 0 is its key, and whose others have these types. */
  private static StoredRecord record(List<FieldType> types, byte[] payload) {
    Layout layout =
        Layout.detached(
            new FamilySchema(
                QualifiedName.of("main", "t"),
                List.of(new KeyField(Name.of("k"), FieldType.named("int"), Direction.ASC)),
                null,
                List.of(),
                0,
                formatOf(types),
                0));
    return new StoredRecord(layout, new Cell(layout.keyOf(List.of(7L)), 0, Cell.NEVER, payload));
  }

  private static StoredRecord record(String hex, String... types) {
    return record(Stream.of(types).map(FieldType::named).toList(), HexFormat.of().parseHex(hex));
  }

  private static TupleFormat formatOf(List<FieldType> types) {
    return TupleFormat.of(
        IntStream.range(0, types.size())
            .mapToObj(i -> Field.nullable(Name.of("v" + i), types.get(i)))
            .toList());
  }

  @Test
  void fieldsAreReadInAnyOrder() {
    for (int round = 0; round < 1000; round++) {
      List<FieldType> types = Stream.generate(() -> values.pick(TYPES)).limit(20).toList();
      Tuple tuple =
          formatOf(types)
              .tupleOf(
                  types.stream()
                      .limit(random.nextInt(21))
                      .map(type -> random.nextInt(5) == 0 ? null : values.of(type, true))
                      .toList());
      List<?> all = tuple.toList();
      StoredRecord record = record(types, tuple.toBytes());
      for (int i : random.ints(10, 0, types.size()).toArray()) {
        assertThat(record.get(1 + i))
            .as("round %s, field %s", round, i)
            .isEqualTo(i < all.size() ? all.get(i) : null)
            .isSameAs(record.get(1 + i));
      }
    }
  }

  /** In turn: ARRAY16 and 32, MAP16 and 32, STR16 and 32, BIN16 and 32, EXT8, 16 and 32. */
  @ParameterizedTest
  @CsvSource({
    "dc00020191c0", "dd00000001a161", "de0001018101c3", "df000000010102",
    "da00026162", "db0000000161", "c5000100", "c60000000100",
    "c70109ff", "c8000109ff", "c90000000109ff"
  })
  void aFieldWithALongHeaderIsSteppedOver(String field) {
    assertThat(record("92" + field + "05", "any", "int").get(2)).isEqualTo(5L);
  }

  /** Text that is not UTF-8, decimals without digits or a sign, and a date with a time of day. */
  @ParameterizedTest
  @CsvSource({
    "text, a1ff",
    "decimal, d40100",
    "decimal, d5010012",
    "decimal, d50100ac",
    "decimal, c70301001c1c",
    "decimal, d501271c",
    "date, d7040100000000000000"
  })
  void damageInsideAFieldShowsOnlyWhenItIsUsed(String type, String field) {
    StoredRecord record = record("92" + field + "05", type, "int");
    assertThat(record.get(0)).isEqualTo(7L);
    assertThat(record.get(2)).isEqualTo(5L);
    assertThatThrownBy(() -> record.get(1)).isInstanceOf(DamagedDataException.class);
  }

  @Test
  void aTupleThatIsCutOffOrNoTupleIsDamaged() {
    List<FieldType> types =
        Stream.of("any", "decimal", "text", "date").map(FieldType::named).toList();
    LocalDate date = LocalDate.of(1969, 12, 31);
    byte[] whole =
        formatOf(types)
            .tupleOf(List.of(List.of(1, 2), new BigDecimal("-17.50"), "x".repeat(40), date))
            .toBytes();
    assertThat(record(types, whole).get(4)).isEqualTo(date);
    List<byte[]> damaged = new ArrayList<>();
    IntStream.range(0, whole.length).forEach(n -> damaged.add(Arrays.copyOf(whole, n)));
    Collections.addAll(
        damaged, HexFormat.of().parseHex("94c1c0c0c0"), HexFormat.of().parseHex("05"));
    for (byte[] payload : damaged) {
      assertThatThrownBy(() -> record(types, payload).get(4))
          .isInstanceOf(DamagedDataException.class);
    }
  }
}
