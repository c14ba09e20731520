package dev.colonnade;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.List;
import java.util.stream.Stream;

/** Makes schemas without the parser, which core does not see. */
final class Families {
  private Families() {}

  /** The fields are written as in a schema: {@code "a int DESC, b text"}. */
  static FamilySchema family(String name, String key, String column, int superDepth, String value) {
    return family(name, key, column, superDepth, value, /* ttl= */ 0);
  }

  static FamilySchema family(
      String name, String key, String column, int superDepth, String value, int ttl) {
    TupleFormat format = TupleFormat.of(Lists.transform(fields(value), KeyField::toField));
    return new FamilySchema(
        QualifiedName.of("main", name), fields(key), null, fields(column), superDepth, format, ttl);
  }

  static Schema schemaOf(FamilySchema... families) {
    return Stream.of(families).reduce(Schema.empty(), Schema::with, (a, b) -> b);
  }

  private static List<KeyField> fields(String list) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(list)
        .map(Splitter.on(' ')::splitToList)
        .map(
            words ->
                new KeyField(
                    Name.of(words.get(0)),
                    FieldType.named(words.get(1)),
                    Direction.valueOf(Iterables.get(words, 2, "ASC"))))
        .toList();
  }
}
