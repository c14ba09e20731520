package dev.colonnade.testkit.internal.sql;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.Stream;

/**
 * A family or a view that a random view can read.
 *
 * @param fields they start with the {@code identity}
 * @param depth how many views with a SELECT it rests on, itself among them
 * @param create the statement that makes it
 */
record ViewSource(
    String name, List<Attribute> identity, List<Attribute> fields, int depth, Text create) {
  /** Returns a family whose first {@code keySize} identity fields are its row key. */
  static ViewSource family(
      String name, int keySize, List<Attribute> identity, List<Attribute> values) {
    List<Attribute> fields = Stream.concat(identity.stream(), values.stream()).toList();
    return new ViewSource(
        name,
        identity,
        fields,
        0,
        Text.forms(
            "CREATE COLUMN FAMILY " + name + " (KEY (%s), COLUMN (%s), VALUE (%s))",
            "CREATE TABLE " + name + " (%4$s)",
            declare(identity.subList(0, keySize)),
            declare(identity.subList(keySize, identity.size())),
            declare(values),
            declare(fields)));
  }

  private static Text declare(List<Attribute> fields) {
    return Text.join(
        "",
        ", ",
        Lists.transform(
            fields,
            each ->
                Text.form(
                    each.name() + " %s" + (each.nullable() ? " NULL" : ""), each.domain().type)));
  }

  /** Returns its fields as a SELECT names them under an alias. */
  List<Attribute> fieldsAs(String alias) {
    return fields.stream()
        .map(each -> new Attribute(alias + "." + each.name(), each.domain(), true))
        .toList();
  }
}
