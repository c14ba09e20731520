package dev.colonnade.modeler.cost;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.internal.stage.Stage;
import dev.colonnade.internal.stage.Stages;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Facts;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What is expected of each table of a schema: of a family from its EXPECTs, and of a view from its
 * sources. Not thread-safe.
 */
public final class Statistics {
  private final Schema schema;
  private final Function<QualifiedName, Facts> stated;
  private final Map<QualifiedName, Population> populations = new HashMap<>();
  private final Map<QualifiedName, List<StageFlow>> flows = new HashMap<>();

  /** {@code stated} gives what is said of a family, or of the results of a view. */
  public Statistics(Schema schema, Function<QualifiedName, Facts> stated) {
    this.schema = schema;
    this.stated = stated;
  }

  /** Returns those of a model's own schema. */
  public static Statistics of(BoundModel model) {
    return new Statistics(model.schema(), model::statedFor);
  }

  Schema schema() {
    return schema;
  }

  /** Returns what is expected of the records of a family or view. */
  public Facts factsOf(QualifiedName table) {
    FamilySchema family = schema.familyOf(table);
    Facts said = stated.apply(family.name());
    return schema.computationOf(table).isEmpty()
        ? said
        : said.or(outputOf(flowsOf(family.name()), Stage.RESULTS).toFacts(family.fieldNames()));
  }

  /** Returns how many records a family or view comes to have, or NaN. */
  public double recordsOf(QualifiedName table) {
    return of(table).rows().size();
  }

  /** Returns how many it gains each second, by RECORDS; or 0. */
  public double growthOf(QualifiedName table) {
    return of(table).rows().rate();
  }

  /**
   * Returns the records of a family or view, with the fields of its {@linkplain Schema#familyOf
   * family}.
   */
  Population of(QualifiedName table) {
    FamilySchema family = schema.familyOf(table);
    Population known = populations.get(family.name());
    if (known == null) {
      boolean isDerived =
          schema.computationOf(table).isPresent() && stated.apply(family.name()).equals(Facts.NONE);
      known =
          isDerived
              ? outputOf(flowsOf(family.name()), Stage.RESULTS)
              : Population.of(family, factsOf(table));
      populations.put(family.name(), known);
    }
    return known;
  }

  /** Returns the positions in those records of some fields of a family or view. */
  List<Integer> positionsOf(QualifiedName table, List<Name> fields) {
    return fields.stream().map(schema.familyOf(table)::indexOf).toList();
  }

  /** Returns one for each stage of a view with a SELECT. */
  List<StageFlow> flowsOf(QualifiedName view) {
    List<StageFlow> known = flows.get(view);
    if (known == null) {
      known = follow(schema.computationOf(view).orElseThrow());
      flows.put(view, known);
    }
    return known;
  }

  private List<StageFlow> follow(Computation computation) {
    Stages plan = Stages.of(computation);
    List<StageFlow> all = new ArrayList<>();
    Function<Stage.Feed, Population> tableOf =
        feed -> {
          if (feed instanceof Stage.FromTable table) {
            return outputOf(all, table.number());
          }
          Computation.Source source = computation.sources().get(((Stage.FromSource) feed).number());
          return of(source.name())
              .select(positionsOf(source.name(), Lists.transform(source.fields(), Field::name)), 0);
        };
    for (Stage stage : plan.stages()) {
      int identitySize =
          stage.target() == Stage.RESULTS
              ? computation.results().identity().size()
              : plan.tables().get(stage.target()).identity().size();
      all.add(new StageFlow(stage, tableOf, identitySize, hintsFor(stage, computation)));
    }
    return all;
  }

  /** An EXPECT on an entity may speak of the fields of those that it refers to. */
  private Map<Integer, Quantity> hintsFor(Stage stage, Computation computation) {
    Map<Integer, Quantity> hints = new HashMap<>();
    if (stage.inputs().get(0).feed() instanceof Stage.FromSource first) {
      FamilySchema driver = schema.familyOf(computation.sources().get(first.number()).name());
      Facts facts = stated.apply(driver.name());
      for (Stage.Input input : stage.inputs()) {
        List<Field> fields =
            input.feed() instanceof Stage.FromSource source
                ? computation.sources().get(source.number()).fields()
                : List.of();
        for (int i = 0; i < fields.size(); i++) {
          Amount distinct = facts.of(fields.get(i).name()).distinct();
          if (distinct != null && !driver.has(fields.get(i).name())) {
            hints.put(
                input.offset() + i, Quantity.of(distinct, RowEstimate.lifetimeOf(driver, facts)));
          }
        }
      }
    }
    return hints;
  }

  /** The branches of a UNION are stages with one target. */
  static Population outputOf(List<StageFlow> stages, int target) {
    return stages.stream()
        .filter(each -> each.stage.target() == target)
        .map(each -> each.output)
        .reduce((a, b) -> a.withRows(a.rows().plus(b.rows())))
        .orElseThrow();
  }

  /** Returns the bytes of a family or view, with the tables that it keeps for itself; or NaN. */
  public double bytesOf(QualifiedName name) {
    FamilySchema layout = schema.schemaOf(name);
    double bytes = of(name).bytesOf(positionsOf(name, layout.fieldNames()));
    if (!(schema.find(name).orElseThrow() instanceof ViewSchema view)
        || view.computation() == null) {
      return bytes;
    }
    for (StageFlow flow : flowsOf(name)) {
      if (flow.stage.target() != Stage.RESULTS || !layout.equals(view.computation().results())) {
        bytes += flow.output.bytesOf(flow.output.columns().keySet());
      }
      bytes += flow.ownBytes();
    }
    return bytes;
  }
}
