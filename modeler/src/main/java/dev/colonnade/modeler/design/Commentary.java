package dev.colonnade.modeler.design;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.Printer;
import dev.colonnade.errors.Wording;
import dev.colonnade.modeler.model.Join;
import dev.colonnade.modeler.model.RowEstimate;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Prints a designed family or view, with the reason for each field of its key. */
record Commentary(Layouts.Addition addition, Records records, Name selected) {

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
      return heading()
          + gaps()
          + "CREATE VIEW "
          + name
          + " FROM "
          + Printer.print(view.family(), selected)
          + body(clauses);
    }
    if (!layout.format().fields().isEmpty()) {
      clauses.add(
          "  VALUE ("
              + Wording.list(Lists.transform(layout.format().fields(), Printer::print))
              + ")");
    }
    return heading()
        + moves()
        + upkeep()
        + "CREATE COLUMN FAMILY "
        + name
        + body(clauses)
        + records.facts().print(name, layout.fieldNames())
        + "\n";
  }

  private static String body(List<String> clauses) {
    return " (\n" + String.join(",\n", clauses) + "\n);\n";
  }

  private String heading() {
    RowEstimate size = addition.estimate();
    String purpose =
        addition.needs().isEmpty()
            ? "Holds every " + records.schema().name().name() + ", for its views."
            : "Serves " + labelsOf(addition.needs()) + ".";
    String rows =
        size.isKnown() && !addition.layout().columnName().isEmpty()
            ? " A row comes to "
                + Wording.count(Math.round(size.cells()), "cell")
                + " and "
                + Wording.count(Math.round(size.bytes()), "byte")
                + "."
            : "";
    return "-- "
        + purpose
        + rows
        + "\n"
        + (size.isOversized()
            ? "-- No time bucket brings its rows under the advised size: narrow the queries by one"
                + " more field.\n"
            : "");
  }

  private String moves() {
    List<Name> changeable = sortedBy(field -> !records.identity().contains(field));
    return changeable.isEmpty()
        ? ""
        : "-- A change of "
            + Wording.list(changeable)
            + " moves a record: delete it under its old key, then insert it.\n";
  }

  private String gaps() {
    List<Name> nullable = sortedBy(field -> records.schema().field(field).nullable());
    return nullable.isEmpty()
        ? ""
        : "-- Read by its name, it lacks the records with a null in "
            + Wording.list(nullable)
            + ".\n";
  }

  private List<Name> sortedBy(Predicate<Name> test) {
    return addition.layout().identityNames().stream().filter(test).toList();
  }

  /** Lists the writes that must reach a family that copies fields from other entities. */
  private String upkeep() {
    if (records.copies().isEmpty()) {
      return "";
    }
    StringBuilder text =
        new StringBuilder(
            "-- The application maintains it on these writes:\n--   an insert, change or delete of "
                + records.schema().name().name()
                + ": its one record\n");
    Multimaps.index(records.copies(), copy -> List.of(copy.entity().name(), copy.via()))
        .asMap()
        .values()
        .forEach(
            copies -> {
              Join.Attribute first = copies.iterator().next();
              text.append(
                  "--   a change of "
                      + Wording.list(
                          Iterables.transform(
                              copies,
                              copy -> first.entity().name().name() + "." + copy.declaredName()))
                      + ": every record of that "
                      + first.entity().name().name()
                      + " ("
                      + Wording.list(Lists.transform(first.via(), each -> each.field().name()))
                      + ")\n");
            });
    return text.toString();
  }

  private Line explain(KeyField field) {
    ListMultimap<String, Need> uses = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    addition
        .needs()
        .forEach(need -> need.useOf(field.name()).ifPresent(use -> uses.put(use, need)));
    String reason =
        uses.keySet().stream()
            .map(use -> use + " in " + labelsOf(uses.get(use)))
            .collect(joining("; "));
    String otherwise =
        records.identity().contains(field.name())
            ? "tells one "
                + (records.isEntity() ? records.schema().name().name() : "record")
                + " from another"
            : "part of the family's key";
    String type =
        addition.definition() instanceof ViewSchema ? "" : " " + Printer.print(field.type());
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

  private static String labelsOf(List<Need> needs) {
    return Wording.list(
        Lists.transform(needs, need -> need.query().isNamed() ? need.query().label() : "a SELECT"));
  }
}
