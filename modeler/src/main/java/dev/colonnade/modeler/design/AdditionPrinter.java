package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.modeler.cost.FanOut;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Prints a designed family or view, with the reason for each field of its key. */
record AdditionPrinter(Addition addition, List<FanOut> fanOuts, boolean isBlind, Name selected) {

  /** A field of a key as it is declared, and why it is there. */
  private record Line(String declaration, String reason) {}

  String print() {
    FamilySchema layout = addition.layout();
    String name = Printer.print(layout.name(), selected);
    List<String> clauses = new ArrayList<>();
    List<Line> key = new ArrayList<>(Lists.transform(layout.key(), this::explain));
    Bucket bucket = layout.bucket();
    if (bucket != null) {
      String why =
          addition.estimate().isKnown()
              ? "the widest bucket that keeps a row small enough"
              : "keeps a row bounded; an EXPECT with more counts would size it";
      key.add(
          new Line(
              bucket.unit() + "(" + Printer.print(bucket.field()) + ")",
              addition.estimate().isOversized() ? "the narrowest bucket" : why));
    }
    addClause("KEY", key, clauses);
    addClause("COLUMN", Lists.transform(layout.columnName(), this::explain), clauses);
    if (addition.definition() instanceof ViewSchema view) {
      if (view.copied() != null) {
        clauses.add(
            "  VALUE (" + Wording.list(Lists.transform(view.copied(), Printer::print)) + ")");
      }
      String create = (view.unique() ? "CREATE UNIQUE VIEW " : "CREATE VIEW ") + name;
      return heading()
          + (addition.isBase()
              ? create
                  + body(clauses)
                  + " AS\n"
                  + Printer.printOnLines(requireNonNull(records().definition()).within(selected))
              : gaps() + create + " FROM " + Printer.print(view.family(), selected) + body(clauses))
          + ";\n";
    }
    if (!layout.format().fields().isEmpty()) {
      clauses.add(
          "  VALUE ("
              + Wording.list(Lists.transform(layout.format().fields(), Printer::printBriefly))
              + ")");
    }
    List<String> options = new ArrayList<>();
    if (layout.ttl() > 0) {
      options.add("ttl = " + layout.ttl());
    }
    if (isBlind) {
      options.add("blind_writes = true");
    }
    return heading()
        + cost()
        + "CREATE COLUMN FAMILY "
        + name
        + body(clauses)
        + (options.isEmpty() ? "" : " WITH " + String.join(" AND ", options))
        + ";\n";
  }

  private String noun() {
    Select definition = records().definition();
    return records().origin() == Records.Origin.STORED
        ? "record"
        : definition == null || definition.groupBy().isEmpty()
            ? FanOut.nounFor(records().schema().name())
            : "group";
  }

  private Records records() {
    return addition.records();
  }

  private static String body(List<String> clauses) {
    return clauses.isEmpty() ? " (KEY ())" : " (\n" + String.join(",\n", clauses) + "\n)";
  }

  private String heading() {
    RowEstimate size = addition.estimate();
    List<String> purposes = new ArrayList<>();
    if (addition.definition() instanceof FamilySchema family) {
      purposes.add("Each " + FanOut.nounFor(family.name()) + " is written here.");
      if (!family.identityNames().equals(records().identity())) {
        purposes.add(
            "None is changed, or found by "
                + Wording.list(records().identity())
                + " alone, so it has the key of its readers, and is stored once. An INSERT lists"
                + " its fields.");
      }
      if (isBlind) {
        purposes.add(
            "Records are only added, and nothing is derived from them, so writes are blind: they"
                + " need no commit, and cannot be in a transaction.");
      }
    } else if (((ViewSchema) addition.definition()).unique()) {
      purposes.add(
          "Refuses two records with the same " + Wording.list(addition.layout().keyNames()) + ".");
    } else if (addition.patterns().isEmpty()) {
      purposes.add("Computes what the views of it sort.");
    }
    if (!addition.patterns().isEmpty()) {
      purposes.add("Serves " + labelsOf(addition.patterns()) + ".");
    }
    String rows =
        size.isKnown() && !addition.layout().columnName().isEmpty()
            ? " A row comes to "
                + Wording.count(Math.round(size.cells()), "cell")
                + " and "
                + Wording.count(Math.round(size.bytes()), "byte")
                + "."
            : "";
    String advice =
        size.isOversized()
            ? " No time bucket brings its rows under the advised size: narrow the queries by one"
                + " more field."
            : "";
    return Marks.note(String.join(" ", purposes) + rows + advice);
  }

  private static String comment(String text) {
    return "-- " + text + "\n";
  }

  private String cost() {
    return fanOuts.size() == 1
        ? comment("A write changes " + fanOuts.get(0).describe() + ".")
        : fanOuts.stream()
            .map(each -> comment("  " + each.describe()))
            .collect(joining("", fanOuts.isEmpty() ? "" : comment("A write changes:"), ""));
  }

  private String gaps() {
    List<Name> nullable = sortedBy(field -> records().schema().field(field).nullable());
    return nullable.isEmpty()
        ? ""
        : "-- Read by its name, it lacks the records with a null in "
            + Wording.list(nullable)
            + ".\n";
  }

  private List<Name> sortedBy(Predicate<Name> test) {
    return addition.layout().identityNames().stream().filter(test).toList();
  }

  private Line explain(KeyField field) {
    ListMultimap<String, AccessPattern> uses =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    addition
        .patterns()
        .forEach(pattern -> pattern.useOf(field.name()).ifPresent(use -> uses.put(use, pattern)));
    String reason =
        uses.keySet().stream()
            .map(use -> use + " in " + labelsOf(uses.get(use)))
            .collect(joining("; "));
    String otherwise =
        records().identity().contains(field.name())
            ? "tells one " + noun() + " from another"
            : addition.definition() instanceof ViewSchema view && view.unique()
                ? "must be unique"
                : "part of the key of " + records().schema().name().name();
    String type =
        addition.definition() instanceof ViewSchema ? "" : " " + Printer.printBriefly(field.type());
    return new Line(
        Printer.print(field.name()) + type + (field.direction() == Direction.DESC ? " DESC" : ""),
        reason.isEmpty() ? otherwise : reason);
  }

  private static void addClause(String keyword, List<Line> entries, List<String> clauses) {
    int width =
        entries.stream().mapToInt(entry -> entry.declaration().length() + 1).max().orElse(0);
    StringBuilder clause = new StringBuilder("  " + keyword + " (\n");
    for (int i = 0; i < entries.size(); i++) {
      clause.append(
          "    "
              + Strings.padEnd(
                  entries.get(i).declaration() + (i + 1 < entries.size() ? "," : ""), width, ' ')
              + "  -- "
              + entries.get(i).reason()
              + "\n");
    }
    if (!entries.isEmpty()) {
      clauses.add(clause + "  )");
    }
  }

  private static String labelsOf(List<AccessPattern> patterns) {
    return Wording.list(
        patterns.stream()
            .map(pattern -> pattern.query().isNamed() ? pattern.query().label() : "a SELECT")
            .distinct()
            .toList());
  }
}
