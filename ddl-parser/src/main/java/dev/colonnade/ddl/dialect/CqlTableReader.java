package dev.colonnade.ddl.dialect;

import com.google.common.collect.Iterables;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Reads what follows the name in CQL's CREATE TABLE, ALTER TABLE and CREATE MATERIALIZED VIEW. */
final class CqlTableReader {
  /** A PRIMARY KEY as it was written, which may be before its columns are. */
  private record KeyClause(List<Identifier> partition, List<Identifier> clustering) {}

  private final Tokens tokens;
  private final ForeignSchema schema;
  private final Approximations approximations;
  private final CqlTypeReader types;

  CqlTableReader(Tokens tokens, ForeignSchema schema, Approximations approximations) {
    this.tokens = tokens;
    this.schema = schema;
    this.approximations = approximations;
    this.types = new CqlTypeReader(tokens, schema.userTypes);
  }

  void createTable(Reference name, boolean ifNotExists) {
    ForeignTable table = new ForeignTable(name);
    List<KeyClause> keys = new ArrayList<>();
    tokens.expect("(");
    do {
      if (tokens.accept("PRIMARY", "KEY")) {
        keys.add(keyClause());
      } else if (!tokens.at(")") && !tokens.at(",")) {
        ForeignColumn column = column();
        table.add(column);
        if (tokens.accept("PRIMARY", "KEY")) {
          keys.add(new KeyClause(List.of(column.name), List.of()));
        }
      }
    } while (tokens.accept(","));
    if (!tokens.accept(")")) {
      throw tokens.expected("',' or ')'", "a column is written: name type [STATIC] [PRIMARY KEY]");
    } else if (keys.size() != 1) {
      throw name.place()
          .error(
              "'"
                  + name.name()
                  + "' has "
                  + (keys.isEmpty() ? "no" : "more than one")
                  + " PRIMARY KEY",
              "write one, as in PRIMARY KEY ((partition, key), clustering, columns)");
    }
    CqlOptions options = CqlOptions.read(tokens, approximations);
    table.key = resolve(keys.get(0), options, table);
    table.ttl = options.ttl().orElse(0);
    table.grace = options.grace();
    table.ifNotExists = ifNotExists;
    schema.create(table, ifNotExists);
  }

  private ForeignColumn column() {
    ForeignColumn column = new ForeignColumn(tokens.name(), types.read());
    column.isStatic = tokens.accept("STATIC");
    column.masked = mask();
    if (tokens.at("NOT", "NULL") || tokens.at("CHECK")) {
      approximations.add(tokens.place(), "the constraint on '" + column.name + "' is not carried");
      tokens.skipUntil(",", ")", "PRIMARY");
    }
    return column;
  }

  private boolean mask() {
    boolean masked = tokens.accept("MASKED", "WITH");
    if (masked) {
      tokens.skipUntil(",", ")", "PRIMARY");
    }
    return masked;
  }

  private KeyClause keyClause() {
    tokens.expect("(");
    List<Identifier> partition;
    if (tokens.accept("(")) {
      partition = tokens.list(tokens::name);
      tokens.expect(")");
    } else {
      partition = List.of(tokens.name());
    }
    List<Identifier> clustering = tokens.accept(",") ? tokens.list(tokens::name) : List.of();
    tokens.expect(")");
    return new KeyClause(partition, clustering);
  }

  private static PrimaryKey resolve(KeyClause clause, CqlOptions options, ForeignTable table) {
    Set<Name> seen = new HashSet<>();
    for (Identifier part : Iterables.concat(clause.partition(), clause.clustering())) {
      if (!seen.add(part.name())) {
        throw part.place().error("'" + part + "' is in the PRIMARY KEY twice", "keep one");
      }
    }
    List<ForeignColumn> partition = clause.partition().stream().map(table::column).toList();
    List<ForeignColumn> clustering = clause.clustering().stream().map(table::column).toList();
    Set<ForeignColumn> descending = new HashSet<>();
    for (CqlOptions.Ordering ordering : options.clusteringOrder()) {
      ForeignColumn column = table.column(ordering.field());
      if (!clustering.contains(column)) {
        throw ordering
            .field()
            .place()
            .error(
                "'" + column.name + "' is not a clustering column",
                "CLUSTERING ORDER takes the columns that follow the partition key in PRIMARY KEY");
      } else if (ordering.direction() == Direction.DESC) {
        descending.add(column);
      }
    }
    return new PrimaryKey(partition, clustering, descending);
  }

  void alterTable(Reference name) {
    ForeignTable table = schema.findFor("ALTER TABLE", ForeignTable.class, name);
    if (table == null) {
      tokens.skipUntil();
      return;
    }
    table.ifNotExists = false;
    if (tokens.accept("ADD")) {
      addColumns(table);
    } else if (tokens.accept("DROP")) {
      dropColumns(table);
    } else if (tokens.accept("RENAME")) {
      renameColumns(table);
    } else if (tokens.accept("ALTER")) {
      alterColumn(table);
    } else if (tokens.at("WITH")) {
      CqlOptions options = CqlOptions.read(tokens, approximations);
      if (!options.clusteringOrder().isEmpty()) {
        throw options
            .clusteringOrder()
            .get(0)
            .field()
            .place()
            .error("the order of a table cannot be altered", "give it in CREATE TABLE");
      }
      table.ttl = options.ttl().orElse(table.ttl);
      table.grace = options.grace() != null ? options.grace() : table.grace;
    } else {
      throw tokens.expectedOneOf(
          "ADD, DROP, RENAME, ALTER or WITH", List.of("add", "drop", "rename", "alter", "with"));
    }
  }

  private void addColumns(ForeignTable table) {
    boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
    for (ForeignColumn column : perhapsInParentheses(this::column)) {
      if (!ifNotExists || !table.has(column.name)) {
        table.add(column);
      }
    }
  }

  private void dropColumns(ForeignTable table) {
    if (tokens.accept("COMPACT", "STORAGE")) {
      return;
    }
    boolean ifExists = tokens.accept("IF", "EXISTS");
    for (Identifier column : perhapsInParentheses(tokens::name)) {
      if (!ifExists || table.has(column)) {
        table.drop(column);
      }
    }
    if (tokens.accept("USING", "TIMESTAMP")) {
      tokens.skipUntil();
    }
  }

  private void renameColumns(ForeignTable table) {
    boolean ifExists = tokens.accept("IF", "EXISTS");
    do {
      Identifier from = tokens.name();
      tokens.expect("TO");
      Identifier to = tokens.name();
      if (!ifExists || table.has(from)) {
        table.rename(from, to);
      }
    } while (tokens.accept("AND"));
  }

  private void alterColumn(ForeignTable table) {
    boolean ifExists = tokens.accept("IF", "EXISTS");
    Identifier name = tokens.name();
    if (ifExists && !table.has(name)) {
      tokens.skipUntil();
      return;
    }
    ForeignColumn column = table.column(name);
    if (tokens.accept("TYPE")) {
      column.type = types.read();
    } else if (tokens.accept("DROP", "MASKED")) {
      column.masked = false;
    } else if (mask()) {
      column.masked = true;
    } else {
      throw tokens.expected("TYPE, MASKED WITH or DROP MASKED");
    }
  }

  private <T> List<T> perhapsInParentheses(Supplier<T> item) {
    boolean parenthesized = tokens.accept("(");
    List<T> items = tokens.list(item);
    if (parenthesized) {
      tokens.expect(")");
    }
    return items;
  }

  void createView(Reference name, boolean ifNotExists) {
    tokens.expect("AS", "SELECT");
    List<Identifier> selected = tokens.accept("*") ? null : tokens.list(tokens::name);
    tokens.expect("FROM");
    Reference written = tokens.reference();
    Reference from = written.keyspace() != null ? written : written.in(name.keyspace());
    if (tokens.accept("WHERE")) {
      viewConditions(name);
    }
    tokens.expect("PRIMARY", "KEY");
    KeyClause key = keyClause();
    CqlOptions options = CqlOptions.read(tokens, approximations);
    ForeignTable table = schema.findFor("CREATE MATERIALIZED VIEW", ForeignTable.class, from);
    if (table == null) {
      return;
    }
    Reference base = schema.qualify(from);
    ForeignView view =
        new ForeignView(
            name.keyspace() != null ? name : name.in(base.keyspace()),
            ifNotExists,
            base,
            table,
            resolve(key, options, table),
            selected == null ? null : selected.stream().map(table::column).toList());
    if (schema.create(view, ifNotExists)) {
      table.views.add(view);
    }
  }

  /** IS NOT NULL goes without saying: a record with a null in a view's key is not in the view. */
  private void viewConditions(Reference view) {
    do {
      Place start = tokens.place();
      if (tokens.atName()) {
        tokens.next();
      }
      if (!tokens.accept("IS", "NOT", "NULL")) {
        tokens.skipUntil("AND", "PRIMARY");
        approximations.add(
            start,
            "this condition is not carried: view '"
                + view.name()
                + "' also has the records that fail it");
      }
    } while (tokens.accept("AND"));
  }
}
