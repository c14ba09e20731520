package dev.colonnade.modeler.design;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import dev.colonnade.ddl.Printer;
import dev.colonnade.ddl.Scope;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Faults;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.modeler.model.Entity;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.modeler.model.Query;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Makes a schema that serves a model's queries, each with one slice, and loses no record.
 *
 * <p>The result is the model's own text, comments and all, with each new family or view just before
 * the first query that needs it and the FROM of those queries rewritten. So there is nothing left
 * for a second design to change.
 */
public final class Designer {
  private static final Pattern COMMENT = Pattern.compile("(?s)(--|//)[^\n]*|/\\*.*?\\*/");

  /** A query with its new FROM, and the families and views that must come before it. */
  private record Replacement(String additions, String query) {
    private static final Pattern OWN_COMMENT =
        Pattern.compile("(?m)(^[ \\t]*(--|//).*\\R)*+[ \\t]*\\z");

    /**
     * Follows {@code gap}, the text since the last statement, whose last comment stays with the
     * query.
     */
    String after(String gap) {
      int split = OWN_COMMENT.matcher(gap).results().findFirst().orElseThrow().start();
      String before = gap.substring(0, split);
      boolean isApart = additions.isEmpty() || before.isBlank() || before.endsWith("\n\n");
      return before + (isApart ? "" : "\n") + additions + gap.substring(split) + query;
    }
  }

  private final Model model;
  private final Set<QualifiedName> taken = new HashSet<>();
  private final Map<Place, Replacement> replacements = new HashMap<>();

  private Designer(Model model) {
    this.model = model;
    model.schema().definitions().forEach(definition -> taken.add(definition.name()));
    model.entities().forEach(entity -> taken.add(entity.name()));
    for (Query query : model.queries()) {
      if (query.statement() instanceof SchemaStatement.CreateQuery create) {
        taken.add(new QualifiedName(query.from().keyspace(), create.name().name()));
      }
    }
  }

  /**
   * Returns the text of the schema.
   *
   * @throws ScriptException if some query is one that no order serves
   */
  public static String design(Model given) {
    boolean allOurs = given.parsed().dialects().values().stream().allMatch(Dialect.DDL::equals);
    return new Designer(
            allOurs ? given : Model.of(Reading.of(Translation.of(given.parsed()), Dialect.DDL)))
        .run();
  }

  private String run() {
    Scope scope = new Scope(model.schema(), null);
    Faults faults = new Faults();
    for (Entity entity : model.entities()) {
      List<Query> queries =
          model.queries().stream()
              .filter(query -> query.isOnEntity() && query.from().equals(entity.name()))
              .toList();
      if (!queries.isEmpty()) {
        faults.attempt(
            queries.get(0).statement().place(),
            () -> serve(Records.ofEntity(entity, queries, model)));
      }
    }
    List<Query> lacking =
        model.queries().stream()
            .filter(
                query ->
                    !query.isOnEntity() && lacksView(query, Planner.plan(query.select(), scope)))
            .toList();
    Multimaps.index(lacking, query -> model.schema().familyOf(query.from()))
        .asMap()
        .forEach(
            (family, queries) ->
                faults.attempt(
                    queries.iterator().next().statement().place(),
                    () -> serve(Records.ofFamily(family, List.copyOf(queries), model))));
    faults.throwIfAny();
    List<Source> sources = List.copyOf(model.parsed().dialects().keySet());
    return sources.stream()
        .map(source -> rewrite(source, !source.equals(Iterables.getLast(sources))))
        .collect(joining("\n"));
  }

  /**
   * A SELECT that allows filtering is left alone if it stands by itself, or if no view could spare
   * it that.
   */
  private static boolean lacksView(Query query, Plan plan) {
    if (plan instanceof Plan.Read read) {
      Plan.Unserved need = read.need();
      return query.isNamed() && need != null && need.view() != null;
    }
    return !((Plan.Unserved) plan).isAmbiguous();
  }

  private Records serve(Records records) {
    List<Layouts.Addition> additions = new Layouts(records, taken::add).settle();
    Set<Layouts.Addition> unprinted = new LinkedHashSet<>(additions);
    QualifiedName family = additions.get(0).layout().name();
    for (Need need : records.needs()) {
      Layouts.Addition serving =
          additions.stream().filter(each -> each.needs().contains(need)).findFirst().orElseThrow();
      Name selected = need.query().selected();
      StringBuilder text = new StringBuilder();
      for (Layouts.Addition addition :
          records.isEntity() ? List.of(additions.get(0), serving) : List.of(serving)) {
        if (unprinted.remove(addition)) {
          text.append(new Commentary(addition, records, selected).print()).append('\n');
        }
      }
      QualifiedName from =
          fromFor(need, serving.layout(), records.isEntity() ? family : need.query().from());
      String select =
          Printer.print(
              withSameResults(need, from)
                  .withFrom(Reference.to(from, need.select().place()))
                  .withTables(table -> selected.equals(table.keyspace()) ? table.in(null) : table));
      String head = "";
      if (need.query().statement() instanceof SchemaStatement.CreateQuery create) {
        Name keyspace = create.name().keyspace();
        head =
            "CREATE QUERY "
                + (keyspace == null ? "" : Printer.print(keyspace) + ".")
                + Printer.print(create.name().name())
                + " AS\n  ";
      }
      replacements.put(
          need.query().statement().place(), new Replacement(text.toString(), head + select));
    }
    return records;
  }

  /**
   * A query names what serves it, unless that would change its answer. An entity has no rows but
   * those that it is given here.
   */
  private static QualifiedName fromFor(Need need, FamilySchema serving, QualifiedName otherwise) {
    Select select = need.select();
    boolean needsRows =
        need.query().isOnEntity()
            && !need.ranksOne()
            && (select.limits().perRow() != null
                || (select.orderBy().isEmpty()
                    && (select.limits().takeTies() || !need.bound().ranks().isEmpty())));
    return needsRows || Planner.answersAlikeFrom(need.bound(), serving)
        ? serving.name()
        : otherwise;
  }

  /** A {@code *} means the fields of what the query named, in their order there. */
  private Select withSameResults(Need need, QualifiedName from) {
    Query query = need.query();
    return query.isOnEntity() || from.equals(query.from())
        ? need.select()
        : need.select()
            .withPlainFields()
            .withStarAs(model.schema().schemaOf(query.from()).fieldNames());
  }

  private String rewrite(Source source, boolean isFollowed) {
    int[] text = source.text().codePoints().toArray();
    StringBuilder out = new StringBuilder();
    int copied = 0;
    for (Statement statement : model.parsed().statements()) {
      Place place = statement.place();
      if (place.source().equals(source)) {
        String gap = new String(text, copied, place.start() - copied);
        Replacement replacement = replacements.get(place);
        out.append(
            replacement == null
                ? gap + new String(text, place.start(), place.end() - place.start())
                : replacement.after(gap));
        copied = place.end();
      }
    }
    String tail = new String(text, copied, text.length - copied);
    boolean lacksEnd =
        isFollowed && copied > 0 && !COMMENT.matcher(tail).replaceAll("").contains(";");
    return (out + (lacksEnd ? ";" : "") + tail).stripTrailing() + "\n";
  }
}
