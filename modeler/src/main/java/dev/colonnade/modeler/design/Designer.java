package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.colonnade.cql.Verdict;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.FanOut;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.modeler.infer.DataEntities;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.query.plan.ComputedAdvice;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Makes a schema in which each entity is written once, under its own name, and each query is one
 * slice of a family or of a view that the store keeps.
 *
 * <p>The result is the model's own text, comments and all. The families follow their entities, each
 * view comes just before the first query that needs it, and those queries are rewritten. So there
 * is nothing left for a second design to change.
 */
public final class Designer {
  private final BoundModel model;
  private final QueryClassifier classifier;
  private final Map<QualifiedName, Addition> additions = new LinkedHashMap<>();

  /** For each query that needs something new, what it reads, and that as it will be written. */
  private final Map<Query, Addition> serving = new HashMap<>();

  private final Map<Query, Select> rewritten = new HashMap<>();

  private Designer(BoundModel model) {
    Set<QualifiedName> taken = new HashSet<>();
    model.schema().definitions().forEach(definition -> taken.add(definition.name()));
    model.entities().forEach(entity -> taken.add(entity.name()));
    for (Query query : model.queries()) {
      if (query.statement() instanceof SchemaStatement.CreateQuery create) {
        taken.add(new QualifiedName(query.from().keyspace(), create.name().name()));
      }
    }
    this.model = model;
    this.classifier = new QueryClassifier(model, taken::add);
    model.queries().stream()
        .filter(Query::isOnEntity)
        .forEach(query -> rewritten.put(query, classifier.selectOf(query)));
    classifier
        .records()
        .forEach(records -> new LayoutChooser(records, taken::add).choose().forEach(this::add));
  }

  /**
   * Returns the text of the schema.
   *
   * @throws ScriptException if some query is one that no order serves
   */
  public static String design(Model model) {
    BoundModel given = model.bound();
    for (Verdict verdict : given.parsed().cql().verdicts()) {
      if (verdict.effect().spoilsSchema()) {
        throw new ScriptException(List.of(requireNonNull(verdict.reason())));
      }
    }
    boolean allOurs = given.parsed().dialects().values().stream().allMatch(Dialect.DDL::equals);
    Designer designer =
        new Designer(
            allOurs
                ? given
                : new BoundModel(Reading.of(Translation.of(given.parsed()), Dialect.DDL)));
    // What a write costs is known only of the finished schema.
    BoundModel designed = Model.parse(designer.new Script(family -> List.of()).text()).bound();
    return designer.new Script(family -> FanOut.from(family, designed)).text();
  }

  /**
   * Returns the text of the schema for files that have been read. A COPY into something that
   * nothing declares makes an entity of what its file holds.
   *
   * @throws ScriptException if such a file cannot be read, or some query is one that no order
   *     serves
   */
  public static String design(Reading parsed) {
    Map<Place, String> found = DataEntities.in(parsed);
    return design(Model.of(found.isEmpty() ? parsed : SourceEditor.withReplaced(parsed, found)));
  }

  private void add(Addition addition) {
    additions.put(addition.name(), addition);
    for (AccessPattern pattern : addition.patterns()) {
      Query query = pattern.query();
      QualifiedName whole =
          addition.records().origin() != Records.Origin.COMPUTED
              ? query.from()
              : ((ViewSchema) addition.definition()).family();
      QualifiedName from = readsAlike(pattern, addition.layout()) ? addition.name() : whole;
      Select select = pattern.select();
      // A * means the fields of what the query named, in their order there.
      if (addition.records().origin() == Records.Origin.STORED && !from.equals(whole)) {
        select = select.withPlainFields().withStarAs(pattern.bound().from().named().fieldNames());
      }
      serving.put(query, addition);
      rewritten.put(query, renamed(select, from));
    }
  }

  /**
   * Returns whether a query can name what serves it, and keep its answer. An entity has no rows but
   * those that it is given here.
   */
  private static boolean readsAlike(AccessPattern pattern, FamilySchema layout) {
    return (pattern.query().isOnEntity()
            && !pattern.ranksOne()
            && ComputedAdvice.dependsOnRows(pattern.bound()))
        || Planner.answersAlikeFrom(pattern.bound(), layout);
  }

  /** The old name stays as an alias, if the SELECT has it before a field. */
  private static Select renamed(Select select, QualifiedName from) {
    Reference old = select.from();
    boolean needsAlias =
        select.alias() == null
            && !old.name().equals(from.name())
            && select
                .expressions()
                .flatMap(Expression::fields)
                .anyMatch(field -> old.name().equals(field.qualifier()));
    return select.withFrom(
        Reference.to(from, old.place()),
        needsAlias ? new Identifier(old.name(), old.place()) : select.alias());
  }

  /** One printing of the design. */
  private final class Script {
    private final Function<QualifiedName, List<FanOut>> fanOutOf;
    private final Set<QualifiedName> printed = new HashSet<>();
    private final StringBuilder pending = new StringBuilder();
    private Name selected = Schema.MAIN;

    Script(Function<QualifiedName, List<FanOut>> fanOutOf) {
      this.fanOutOf = fanOutOf;
    }

    String text() {
      SourceEditor text = new SourceEditor(model.parsed());
      IdentityHashMap<Statement, Query> queries = new IdentityHashMap<>();
      model.queries().forEach(query -> queries.put(query.statement(), query));
      List<QualifiedName> entities = new ArrayList<>();
      for (Statement statement : model.parsed().statements()) {
        if (statement instanceof SchemaStatement.CreateEntity entity) {
          entities.add(
              new QualifiedName(
                  requireNonNullElse(entity.name().keyspace(), selected), entity.name().name()));
        } else if (!(statement instanceof SchemaStatement.Expect)) {
          entities.forEach(this::print);
          entities.clear();
          Query query = queries.get(statement);
          if (query != null && rewritten.containsKey(query)) {
            text.replace(statement, print(query, requireNonNull(rewritten.get(query))));
          }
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

    /** Prints what a query needs, and returns the query. */
    private String print(Query query, Select select) {
      printSourcesOf(select);
      Optional.ofNullable(serving.get(query)).map(Addition::name).ifPresent(this::print);
      String head = "";
      if (query.statement() instanceof SchemaStatement.CreateQuery create) {
        Name keyspace = create.name().keyspace();
        head =
            "CREATE QUERY "
                + (keyspace == null ? "" : Printer.print(keyspace) + ".")
                + Printer.print(create.name().name())
                + " AS\n  ";
      }
      Select relative = select.within(selected);
      return head
          + (select.joins().isEmpty()
              ? Printer.print(relative)
              : Printer.printOnLines(relative).strip());
    }

    private void printSourcesOf(Select select) {
      select.tables().stream()
          .filter(table -> table.keyspace() != null)
          .forEach(
              table -> print(new QualifiedName(requireNonNull(table.keyspace()), table.name())));
    }

    /** Prints what the design adds under this name, after all that it rests on, unless it has. */
    private void print(QualifiedName name) {
      if (!printed.add(name)) {
        return;
      }
      Definition totals = classifier.totalsNamed(name).orElse(null);
      Addition addition = additions.get(name);
      if (totals != null) {
        totals.sources().forEach(this::print);
        pending.append(
            AdditionPrinter.comment(
                "Sums up each " + totals.sources().get(0).name() + " under what it refers to."));
        pending.append(Printer.print(totals, selected)).append("\n\n");
      } else if (addition != null) {
        Optional.ofNullable(addition.records().definition()).ifPresent(this::printSourcesOf);
        addition.definition().sources().forEach(this::print);
        boolean isFamily = addition.definition() instanceof FamilySchema;
        pending
            .append(
                new AdditionPrinter(addition, isFamily ? fanOutOf.apply(name) : List.of(), selected)
                    .print())
            .append('\n');
        additions.values().stream()
            .filter(
                each ->
                    each.definition() instanceof ViewSchema view
                        && view.unique()
                        && view.family().equals(name))
            .forEach(each -> print(each.name()));
      }
    }
  }
}
