package dev.colonnade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.comparators.Direction;
import dev.colonnade.fixtures.RandomValues;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

class OrderLawsTest {
  private static final List<FieldType> ORDERED =
      RandomValues.everyType().stream().filter(FieldType::isOrdered).toList();

  @RepeatedTest(60)
  void compositesSortByTheirFirstDifferenceAndReadBack(RepetitionInfo repetition) {
    RandomValues random = new RandomValues(repetition.getCurrentRepetition());
    List<KeyField> fields =
        Stream.of("a", "b", "c")
            .map(
                name ->
                    new KeyField(
                        Name.of(name),
                        random.pick(ORDERED),
                        random.pick(List.of(Direction.values()))))
            .toList();
    Comparator<List<Object>> order = Comparator.comparing(unused -> 0);
    List<List<Object>> choices = new ArrayList<>();
    for (KeyField field : fields) {
      int index = choices.size();
      choices.add(Stream.generate(() -> random.of(field.type(), false)).limit(5).toList());
      order =
          order.thenComparing(
              record -> record.get(index),
              field.direction() == Direction.ASC
                  ? field.type().order()
                  : field.type().order().reversed());
    }
    FamilySchema family =
        new FamilySchema(
            QualifiedName.of("main", "t"),
            fields.subList(0, 1),
            null,
            fields.subList(1, 3),
            0,
            TupleFormat.NONE,
            0);
    NavigableMap<List<Object>, List<Object>> expected = new TreeMap<>(order);
    try (Store store = Store.inMemory(Schema.empty().with(family))) {
      for (int i = 0; i < 80; i++) {
        List<Object> record = choices.stream().map(random::pick).toList();
        store.family("t").row(record.get(0)).put(ColumnKey.of(record.get(1), record.get(2)));
        expected.put(record, record);
      }
      assertThat(
              store.family("t").scan().stream()
                  .map(
                      column ->
                          List.of(
                              column.rowKey().get(0), column.name().get(0), column.name().get(1))))
          .as("%s", fields)
          .containsExactlyElementsOf(expected.values());
    }
  }
}
