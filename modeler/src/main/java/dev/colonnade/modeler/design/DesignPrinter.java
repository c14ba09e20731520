package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.NamedWrite;
import dev.colonnade.modeler.cost.FanOut;
import dev.colonnade.modeler.cost.Statistics;
import dev.colonnade.modeler.cost.WriteCost;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Writes a design into the text of its model. */
final class DesignPrinter {
  private final Design design;
  private final BoundModel model;
  private final Schema schema;
  private final Statistics statistics;
  private final Map<Way, Select> selects;
  private final Function<Way, String> reasons;
  private final Map<QualifiedName, Addition> additions = new LinkedHashMap<>();
  private final Set<QualifiedName> printed = new HashSet<>();
  private final StringBuilder pending = new StringBuilder();
  private final SourceEditor text;
  private Name selected = Schema.MAIN;

  /** {@code reasons} says why a way was chosen, or is empty. */
  DesignPrinter(
      Design design, Schema schema, Map<Way, Select> selects, Function<Way, String> reasons) {
    this.design = design;
    this.model = design.premises().model;
    this.schema = schema;
    this.statistics = design.premises().stated(schema);
    this.selects = selects;
    this.reasons = reasons;
    this.text = new SourceEditor(model.parsed());
    design
        .holdings()
        .values()
        .forEach(holding -> holding.additions.forEach(each -> additions.put(each.name(), each)));
  }

  String print() {
    Map<Place, Way> ways = Maps.uniqueIndex(design.ways(), way -> way.query.statement().place());
    Map<Place, NamedWrite> writes =
        Maps.uniqueIndex(model.writes(), write -> write.statement().place());
    List<QualifiedName> entities = new ArrayList<>();
    for (Statement statement : model.parsed().statements()) {
      if (statement instanceof SchemaStatement.CreateEntity entity) {
        entities.add(
            new QualifiedName(
                requireNonNullElse(entity.name().keyspace(), selected), entity.name().name()));
      } else if (!(statement instanceof SchemaStatement.Expect)) {
        entities.forEach(this::print);
        entities.clear();
        Optional.ofNullable(ways.get(statement.place())).ifPresent(this::print);
        Optional.ofNullable(writes.get(statement.place())).ifPresent(this::print);
        text.insertBefore(statement, takePending());
      }
      if (statement instanceof SchemaStatement.Use use) {
        selected = use.keyspace().name();
      } else if (statement instanceof SchemaStatement.CreateKeyspace create) {
        selected = create.name().name();
      }
    }
    entities.forEach(this::print);
    return text.endingIn(takePending());
  }

  private String takePending() {
    String paragraphs = pending.toString();
    pending.setLength(0);
    return paragraphs;
  }

  /** Prints what a query needs, and rewrites the query. */
  private void print(Way way) {
    Select select = requireNonNull(selects.get(way));
    Holding.tablesOf(select).forEach(this::print);
    way.needs.forEach(need -> print(design.holdingOf(need).serving(need).orElseThrow().name()));
    Statement statement = way.query.statement();
    Select relative = select.within(selected);
    boolean isSame = Printer.print(select).equals(Printer.print(way.query.select()));
    String head =
        statement instanceof SchemaStatement.CreateQuery create ? headOf(create.name()) : "";
    String body =
        select.readsOneTable() ? Printer.print(relative) : Printer.printOnLines(relative).strip();
    text.mark(statement, reasons.apply(way), isSame ? null : head + body);
  }

  /** Returns what comes before the SELECT, or the write, of a named query. */
  static String headOf(Reference name) {
    return "CREATE QUERY "
        + (name.keyspace() == null ? "" : Printer.print(name.keyspace()) + ".")
        + Printer.print(name.name())
        + " AS\n  ";
  }

  /**
   * An INSERT with no list of fields needs one, if the family has them in another order than the
   * entity.
   */
  private void print(NamedWrite write) {
    Statement.Write listing = design.premises().listingFields(write);
    if (!listing.equals(write.write()) && isRekeyed(write.target())) {
      text.mark(
          write.statement(),
          "",
          headOf(write.statement().name()) + Printer.print(listing, selected));
    }
  }

  private boolean isRekeyed(QualifiedName family) {
    return !schema
        .familyOf(family)
        .identityNames()
        .equals(design.premises().provisional.familyOf(family).identityNames());
  }

  /** Prints what the design adds under this name, after all that it rests on, unless it has. */
  private void print(QualifiedName name) {
    Addition addition = additions.get(name);
    if (addition == null || !printed.add(name)) {
      return;
    }
    Definition definition = schema.find(name).orElseThrow();
    definition.sources().forEach(this::print);
    List<FanOut> fanOuts =
        definition instanceof FamilySchema ? WriteCost.fanOutsOf(name, statistics) : List.of();
    pending
        .append(
            new AdditionPrinter(
                    addition,
                    fanOuts,
                    definition instanceof FamilySchema family && family.blindWrites(),
                    selected)
                .print())
        .append('\n');
    schema.viewsOf(name).stream().filter(ViewSchema::unique).forEach(view -> print(view.name()));
  }
}
