package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.colonnade.cql.Verdict;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Entity;
import dev.colonnade.modeler.bound.NamedWrite;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.modeler.cost.WriteCost;
import dev.colonnade.modeler.infer.DataEntities;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the cheapest schema for a model's workload. Each entity is written once, under its own
 * name, and every copy is a view that the store keeps.
 *
 * <p>The result is the model's own text, comments and all. The families follow their entities, each
 * view comes just before the first query that needs it, and those queries are rewritten. What it
 * adds is marked, and a design of that text starts again from the model.
 */
public final class Designer {
  private Designer() {}

  /**
   * Returns the text of the schema.
   *
   * @throws ScriptException if some query is one that nothing serves
   */
  public static String design(Model model) {
    return design(model.bound().parsed());
  }

  /**
   * Returns the text of the schema for files that have been read. A COPY into something that
   * nothing declares makes an entity of what its file holds.
   *
   * @throws ScriptException if such a file cannot be read, or some query is one that nothing serves
   */
  public static String design(Reading parsed) {
    Premises premises = new Premises(modelOf(parsed));
    Ways ways = new Ways(premises);
    Search search = searchOf(premises, ways);
    Design design = search.best();
    Schema schema = design.schema();
    Faults faults = new Faults();
    Map<Way, Select> selects = new LinkedHashMap<>();
    for (Way way : design.ways()) {
      design
          .selectOf(way)
          .flatMap(select -> design.serve(way, select, schema))
          .ifPresentOrElse(
              served -> selects.put(way, served.select()),
              () -> faults.add(ways.refusalOf(way.query)));
    }
    for (NamedWrite write : premises.model.writes()) {
      faults.attempt(
          write.statement().place(),
          () ->
              WriteCost.of(premises.listingFields(write), write.target(), premises.stated(schema)));
    }
    faults.throwIfAny();
    return Marks.withoutFiller(
        new DesignPrinter(
                design,
                schema,
                selects,
                way ->
                    search
                        .runnerUpOf(design.ways().indexOf(way))
                        .map(other -> reasonFor(way, other, search.lowest(), premises))
                        .orElse(""))
            .print());
  }

  private static String reasonFor(Way way, Search.RunnerUp other, Price lowest, Premises premises) {
    double more = other.price().units() - lowest.units();
    long percent = Math.round(100 * Math.abs(more) / lowest.units());
    String units =
        premises.hasRates() && Math.abs(more) >= 1
            ? Wording.count(Math.round(Math.abs(more)), "unit") + " a second, "
            : "";
    String warning =
        other.price().allWarnings() <= lowest.allWarnings()
            ? ""
            : (more < 0 ? ", but" : ", and") + " check would warn of it";
    return "Served by %s. The runner-up, %s, would %s %s%s%% of the bill%s."
        .formatted(
            way.phrase,
            other.way().phrase,
            more < 0 ? "save" : "add",
            units,
            percent == 0 ? "under 1" : Wording.number(percent),
            warning);
  }

  /** Returns the model in our own language, without what an earlier design added. */
  static BoundModel modelOf(Reading parsed) {
    Reading source = Marks.undo(parsed);
    Map<Place, String> found = DataEntities.in(source);
    BoundModel given =
        new BoundModel(found.isEmpty() ? source : SourceEditor.withReplaced(source, found));
    for (Verdict verdict : given.parsed().cql().verdicts()) {
      if (verdict.effect().spoilsSchema()) {
        throw new ScriptException(List.of(requireNonNull(verdict.reason())));
      }
    }
    Faults faults = new Faults();
    for (Entity entity : given.entities()) {
      entity
          .disagreementWith(given.schema())
          .ifPresent(
              problem ->
                  faults.add(
                      given.placeOf(entity.name()).orElseThrow(),
                      problem,
                      "make the two agree, or take the family out, for design to make it"));
    }
    faults.throwIfAny();
    return given.parsed().dialects().values().stream().allMatch(Dialect.DDL::equals)
        ? given
        : new BoundModel(Reading.of(Translation.of(given.parsed()), Dialect.DDL));
  }

  static Search searchOf(Premises premises, Ways ways) {
    Faults faults = new Faults();
    List<List<Way>> all = new ArrayList<>();
    for (Query query : premises.model.queries()) {
      List<Way> own = faults.attempt(query.statement().place(), () -> ways.of(query));
      if (own != null && own.isEmpty()) {
        faults.add(ways.refusalOf(query));
      }
      all.add(requireNonNullElse(own, List.of()));
    }
    faults.throwIfAny();
    return new Search(premises, all);
  }
}
