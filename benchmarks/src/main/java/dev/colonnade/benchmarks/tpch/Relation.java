package dev.colonnade.benchmarks.tpch;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The eight tables, with the specification's primary keys and types. */
enum Relation {
  REGION("r_regionkey"),
  NATION("n_nationkey"),
  SUPPLIER("s_suppkey"),
  CUSTOMER("c_custkey"),
  PART("p_partkey"),
  PARTSUPP("ps_partkey", "ps_suppkey"),
  ORDERS("o_orderkey"),
  LINEITEM("l_orderkey", "l_linenumber");

  @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
  private final List<String> key;

  Relation(String... key) {
    this.key = List.of(key);
  }

  List<String> key() {
    return key;
  }

  List<String> fields() {
    return Lists.transform(table().getColumns(), TpchColumn::getColumnName);
  }

  /** Returns the names and types of these fields, as a CREATE lists them. */
  String declare(List<String> fields) {
    return fields.stream().map(field -> field + " " + typeOf(field)).collect(joining(", "));
  }

  private String typeOf(String field) {
    return switch (table().getColumn(field).getType().getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "int";
      case DOUBLE -> "decimal";
      case DATE -> "date";
      case VARCHAR -> "text";
    };
  }

  /** Returns this table's CSV file, which has no header. */
  Path fileIn(Path directory) {
    return directory.resolve(this + ".csv");
  }

  /** Writes the file of each table. */
  static void generate(double scale, Path directory) throws IOException {
    Files.createDirectories(directory);
    for (Relation relation : values()) {
      // COPY drops the spaces around a field that has no quotes.
      try (CsvWriter out =
          CsvWriter.builder()
              .quoteStrategy(QuoteStrategies.ALWAYS)
              .build(relation.fileIn(directory))) {
        for (TpchEntity entity : relation.table().createGenerator(scale, 1, 1)) {
          out.writeRecord(Splitter.on('|').omitEmptyStrings().split(entity.toLine()));
        }
      }
    }
  }

  private TpchTable<?> table() {
    return TpchTable.getTable(toString());
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
