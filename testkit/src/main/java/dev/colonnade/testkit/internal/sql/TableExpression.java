package dev.colonnade.testkit.internal.sql;

import java.util.List;
import java.util.stream.Stream;

/**
 * Something with fields and records: a family, a query, or a part of a FROM.
 *
 * @param identity records that are equal on these fields are equal on all
 * @param size a guess at the number of records, by which joins are kept small
 */
record TableExpression(Text text, List<Attribute> fields, List<Attribute> identity, int size) {
  /** Returns it as {@code written} in a FROM, where its fields take the {@code alias}. */
  TableExpression as(Text written, String alias) {
    return new TableExpression(written, qualify(fields, alias), qualify(identity, alias), size);
  }

  private static List<Attribute> qualify(List<Attribute> some, String alias) {
    return some.stream()
        .map(each -> new Attribute(alias + "." + each.name(), each.domain(), true))
        .toList();
  }

  TableExpression join(TableExpression right, Text written, int guess) {
    return new TableExpression(
        written,
        Stream.concat(fields.stream(), right.fields.stream()).toList(),
        Stream.concat(identity.stream(), right.identity.stream()).toList(),
        Math.max(1, guess));
  }

  TableExpression written(Text other) {
    return new TableExpression(other, fields, identity, size);
  }
}
