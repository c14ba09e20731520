package dev.colonnade.ddl.dialect;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import dev.colonnade.cql.CqlChecker;
import dev.colonnade.cql.CqlName;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.Effect;
import dev.colonnade.cql.JudgedCql;
import dev.colonnade.cql.Verdict;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs CQL scripts in one checker, and carries what they do over to the merged schema. */
final class CqlReader {
  private final CqlChecker checker;
  private final boolean isReview;
  private final MergedSchema schema;
  private final Approximations approximations;
  private final Faults faults;
  private final List<Verdict> verdicts = new ArrayList<>();

  /** Under the qualified names that CQL has for them. */
  private final Map<String, CqlDefinition> definitions = new LinkedHashMap<>();

  /** Scripts of reads and writes that came before any table. */
  private final List<Source> waiting = new ArrayList<>();

  /** Unless it is for a review, a change of schema that cannot be carried out is a fault. */
  CqlReader(boolean isReview, MergedSchema schema, Approximations approximations, Faults faults) {
    this.checker =
        isReview
            ? CqlChecker.strict(Schema.MAIN.toString())
            : CqlChecker.lenient(Schema.MAIN.toString());
    this.isReview = isReview;
    this.schema = schema;
    this.approximations = approximations;
    this.faults = faults;
  }

  void read(Source source) {
    if (definitions.isEmpty() && CqlChecker.isWorkload(source)) {
      waiting.add(source);
    } else {
      run(source);
    }
  }

  /** Reads what has waited for the schema. */
  void finish() {
    waiting.forEach(this::run);
  }

  private void run(Source source) {
    Identifier current = schema.current();
    if (current != null
        && !current.name().equals(CqlDefinition.identifierOf(checker.schema().current()).name())) {
      checker.schema().suggest(CqlName.parse(current.name().toString(), current.place()));
    }
    checker.run(source, verdict -> carry(allowingForOtherDialects(verdict)));
  }

  /**
   * A table that a file declares in another dialect is not missing, only unknown to the checker.
   */
  private Verdict allowingForOtherDialects(Verdict verdict) {
    if (verdict.effect() instanceof Effect.NoTable missing
        && schema.isDeclaredElsewhere(CqlDefinition.identifierOf(missing.name()).name())) {
      Diagnostic reason =
          new Diagnostic(
              missing.name().place(), missing.name().cited() + " is not declared in CQL", null);
      return new Verdict(verdict.place(), Verdict.Outcome.NOT_JUDGED, reason, null, null, missing);
    }
    return verdict;
  }

  private void carry(Verdict verdict) {
    Effect effect = verdict.effect();
    Diagnostic reason = verdict.reason();
    if (effect instanceof Effect.Skipped skipped) {
      approximations.addDataStatement(verdict.place(), skipped.verb());
      return;
    }
    verdicts.add(verdict);
    if (effect.spoilsSchema()) {
      if (!isReview) {
        faults.add(new ScriptException(List.of(requireNonNull(reason))));
      }
    } else if (effect instanceof Effect.NothingDropped nothing) {
      schema.nothingToDrop(
          nothing.name().place(), CqlDefinition.identifierOf(nothing.name()).name());
    } else {
      if (reason != null && verdict.outcome() != Verdict.Outcome.NEEDS_FILTERING) {
        approximations.add(reason.place(), verdict.remark());
      }
      try {
        apply(effect, verdict.place());
      } catch (ScriptException e) {
        faults.add(e);
      }
    }
  }

  private void apply(Effect effect, Place place) {
    if (effect instanceof Effect.Use use) {
      schema.use(CqlDefinition.identifierOf(use.keyspace()));
    } else if (effect instanceof Effect.KeyspaceCreated created) {
      schema.createKeyspace(CqlDefinition.identifierOf(created.keyspace()));
    } else if (effect instanceof Effect.KeyspaceDropped dropped) {
      definitions.values().removeIf(each -> each.keyspace().equals(dropped.keyspace()));
      schema.dropKeyspace(CqlDefinition.identifierOf(dropped.keyspace()));
    } else if (effect instanceof Effect.Created created) {
      create(created.table(), created.ifNotExists());
    } else if (effect instanceof Effect.Repeated repeated && repeated.differs()) {
      approximations.add(
          place,
          repeated.existing().name().cited() + " exists, so this other form of it is passed over");
    } else if (effect instanceof Effect.Altered altered) {
      definitionOf(altered.table()).noteAlteration();
    } else if (effect instanceof Effect.Dropped dropped) {
      schema.drop(requireNonNull(definitions.remove(dropped.table().qualifiedName())).name());
    } else if (effect instanceof Effect.Read read) {
      CqlDefinition from = definitionOf(read.select().table());
      schema.select(
          from,
          place,
          () -> new SelectTranslation(read.select(), from, approximations).translate());
    }
  }

  private void create(CqlTable table, boolean ifNotExists) {
    Name keyspace = CqlDefinition.identifierOf(table.keyspace()).name();
    Identifier written = CqlDefinition.identifierOf(table.name());
    // Two tables may differ only in case, which our names ignore.
    Name name =
        Name.firstFree(
            written.name().toString(),
            each -> !schema.hasCqlTable(new QualifiedName(keyspace, each)));
    CqlTable.View view = table.view();
    CqlDefinition base =
        view == null
            ? null
            : definitionOf(checker.schema().find(table.keyspace(), view.base()).orElseThrow());
    CqlDefinition definition =
        new CqlDefinition(
            new Reference(keyspace, name, written.place()),
            table,
            base,
            ifNotExists,
            checker.schema());
    definitions.put(table.qualifiedName(), definition);
    schema.create(definition, ifNotExists);
  }

  private CqlDefinition definitionOf(CqlTable table) {
    return requireNonNull(definitions.get(table.qualifiedName()));
  }

  JudgedCql result() {
    return new JudgedCql(
        checker.schema(),
        List.copyOf(verdicts),
        definitions.values().stream()
            .collect(
                toImmutableMap(
                    CqlDefinition::qualifiedName, CqlDefinition::table, (first, second) -> first)));
  }
}
