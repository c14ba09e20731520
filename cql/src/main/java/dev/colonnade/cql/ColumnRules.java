package dev.colonnade.cql;

import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.grammar.CqlParser.ColumnContext;
import dev.colonnade.cql.grammar.CqlParser.MaskContext;
import dev.colonnade.ddl.source.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the columns of a table, and holds them to what each may be. */
record ColumnRules(CqlKeyspace keyspace, TermReader reader, ErrorCollector errors) {
  /** Returns a static or a regular column. */
  Column read(ColumnContext context) {
    CqlName name = reader.name(context.name());
    CqlType type = reader.type(context.type());
    if (type.isMultiCell()
        && type.kind() == CqlType.Kind.USER
        && keyspace.fieldsOf(type).values().stream().anyMatch(CqlType::isMultiCell)) {
      errors.raise(
          TypeReader.rewritten(
              reader.place(context.type()),
              "a user type that has a collection which is not frozen must be frozen itself",
              type.freeze()));
    }
    if (!context.constraint().isEmpty()) {
      errors.raise(
          reader.place(context.constraint(0)),
          "Cassandra 5.0 has no NOT NULL or CHECK",
          "take it out, and check the value in the client");
    }
    return new Column(
        name,
        type,
        context.STATIC() != null ? CqlTable.Role.STATIC : CqlTable.Role.REGULAR,
        false,
        mask(context.mask()));
  }

  @Nullable String mask(@Nullable MaskContext context) {
    return context == null
        ? null
        : context.call() == null ? "DEFAULT" : reader.call(context.call()).toString();
  }

  void checkKey(Column column, Place place) {
    CqlType type = column.type();
    String name = column.name().cited();
    if (type.isMultiCell()) {
      errors.raise(
          place, name + " must be frozen to be in a primary key", "declare it as " + type.freeze());
    } else if (type.is("counter") || keyspace.holdsDuration(type)) {
      errors.raise(
          place,
          "a primary key cannot hold a counter or a duration, as " + name + " does",
          "use a bigint");
    } else if (column.role() == CqlTable.Role.STATIC) {
      errors.raise(
          place, name + " is in the primary key, so it cannot be static", "take out STATIC");
    }
  }

  /** Checks what the columns of a table may be together. */
  void checkTogether(CqlTable table, Place place) {
    List<Column> values =
        table.columns().values().stream().filter(column -> !column.isKey()).toList();
    if (table.clustering().isEmpty()
        && values.stream().anyMatch(column -> column.role() == CqlTable.Role.STATIC)) {
      errors.raise(
          place,
          "a static column is shared by the rows of a partition, and with no clustering column"
              + " there is only one",
          "take out STATIC");
    } else if (table.hasCounters()
        && !values.stream().allMatch(column -> column.type().is("counter"))) {
      errors.raise(
          place,
          "counters cannot share a table with other values",
          "put the counters in a table of their own, with the same primary key");
    } else if (table.hasCounters() && table.ttl() != 0) {
      errors.raise(place, "counters cannot expire", "take out default_time_to_live");
    }
  }
}
