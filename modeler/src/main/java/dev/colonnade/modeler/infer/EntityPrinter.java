package dev.colonnade.modeler.infer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.formats.DataFile;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints the statements that declare and load the entity of a file, with the reasons for them. */
record EntityPrinter(FileEntity entity) {
  /** Options that COPY does not take, or that are printed anew. */
  private static final ImmutableSet<String> DROPPED_OPTIONS =
      ImmutableSet.of("types", "key", "fields", "null");

  /** {@code asked} are the fields whose counts matter, besides those of keys. */
  String print(Set<Name> asked) {
    Set<Name> taken = new HashSet<>(entity.data.flat().fieldNames());
    Name number = entity.key().isEmpty() ? Name.firstFree("id", taken::add) : null;
    List<Field> identity =
        new ArrayList<>(
            Lists.transform(entity.key(), each -> Field.required(each.name(), each.field.type())));
    if (number != null) {
      identity.add(Field.required(number, FieldType.named("bigint")));
      // A gradebook has several records on each line.
      entity.data.flat().identity().stream().skip(1).forEach(part -> identity.add(part.toField()));
    }
    List<Field> values =
        entity.columns.stream()
            .map(DataFile.Column::field)
            .filter(field -> identity.stream().noneMatch(each -> each.name().equals(field.name())))
            .toList();
    String name = Printer.print(entity.name());
    return reasons(number)
        + "CREATE ENTITY "
        + name
        + " (\n  KEY   "
        + listOf(Lists.transform(identity, Printer::printBriefly))
        + (values.isEmpty()
            ? ""
            : ",\n  VALUE " + listOf(Lists.transform(values, Printer::printBriefly)))
        + "\n)"
        + (entity.links.isEmpty()
            ? ""
            : " REFERENCES " + Wording.list(Lists.transform(entity.links, this::print)))
        + ";\n"
        + (entity.profile.records() == 0
            ? ""
            : "EXPECT " + name + " " + listOf(figures(asked)) + ";\n")
        + "\n"
        + printCopy(number);
  }

  private String reasons(@Nullable Name number) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Types and figures are those of all the cells of "
            + Wording.visible(String.valueOf(path().getFileName()))
            + ".");
    lines.add(
        number == null
            ? "The key is " + KeySearch.namesOf(entity.key()) + ": " + entity.keyReason() + "."
            : "The key is " + number + ", the record's number: " + entity.keyReason() + ".");
    entity.links.forEach(
        link ->
            lines.add(
                "It refers to "
                    + Printer.print(link.target().name())
                    + " by "
                    + KeySearch.namesOf(link.fields())
                    + ": "
                    + link.reason()
                    + "."));
    for (DataFile.Column column : entity.data.columns()) {
      if (column.ambiguity() != null) {
        lines.add(
            column.ambiguity().problem() + ", so it is " + column.field().type().shortName() + ".");
      } else if (!entity.columns.contains(column)) {
        lines.add(
            "The column "
                + Printer.print(column.field().name())
                + " is left out: it has no header of its own.");
      }
    }
    entity.data.notes().forEach(note -> lines.add("Note: " + note + "."));
    return lines.stream().map(line -> "-- " + line + "\n").collect(joining());
  }

  private String print(FileEntity.Link link) {
    String target = Printer.print(link.target().name());
    if (KeySearch.namesOf(link.fields()).equalsIgnoreCase(KeySearch.namesOf(link.target().key()))) {
      return target;
    }
    boolean isOneOfMany =
        link.target().equals(entity)
            || entity.links.stream().filter(each -> each.target().equals(link.target())).count()
                > 1;
    String role = link.fields().get(0).name().toString().replaceFirst("(?i)(?<=.)_?id$", "");
    return target
        + (isOneOfMany ? " AS " + Printer.print(Name.of(role)) : "")
        + " ("
        + KeySearch.namesOf(link.fields())
        + ")";
  }

  private List<String> figures(Set<Name> asked) {
    List<String> figures = new ArrayList<>(List.of("RECORDS " + entity.profile.records()));
    for (ColumnProfile column : entity.profile.columns) {
      boolean matters =
          asked.contains(column.name())
              || entity.key().contains(column)
              || entity.links.stream().anyMatch(link -> link.fields().contains(column));
      double count = Math.min((double) entity.profile.records(), column.distinct.estimate());
      long bytes = Math.round(column.textBytes.getAverage());
      if (matters && count > 0 && !entity.key().equals(List.of(column))) {
        figures.add(
            Printer.print(column.name())
                + " DISTINCT "
                + new BigDecimal(Math.round(count))
                    .round(new MathContext(column.distinct.isExact() ? 0 : 2))
                    .toPlainString()
                + (bytes > 0 ? " BYTES " + bytes : ""));
      } else if (bytes > 0 && (matters || bytes > 20)) {
        figures.add(Printer.print(column.name()) + " BYTES " + bytes);
      }
    }
    return figures;
  }

  /** The path is absolute, because nothing says where the schema will be saved. */
  private String printCopy(@Nullable Name number) {
    Map<String, String> headers = new LinkedHashMap<>();
    List<Name> listed = new ArrayList<>();
    for (DataFile.Column column : entity.columns) {
      String field = column.field().name().toString();
      if (column.header() != null && entity.data.isHeaderless()) {
        listed.add(column.field().name());
      } else if (column.header() != null
          && !DataFile.isFoundUnder(column.field().name(), column.header())) {
        headers.put(field, column.header());
      }
    }
    List<String> options = new ArrayList<>();
    entity.copy.settings().stream()
        .filter(each -> !DROPPED_OPTIONS.contains(each.name().name().folded()))
        .forEach(each -> options.add(each.name() + " = " + Printer.print(each.value())));
    List<String> nulls = entity.data.nullTexts();
    if (!nulls.isEmpty()) {
      options.add("null = " + Values.toLiteral(nulls.size() == 1 ? nulls.get(0) : nulls));
    }
    if (!headers.isEmpty()) {
      options.add("fields = " + Values.toLiteral(headers));
    }
    if (number != null) {
      options.add("number = " + Values.toLiteral(number.toString()));
    }
    return "COPY "
        + Printer.print(entity.name())
        + (listed.isEmpty()
            ? ""
            : " (" + Wording.list(Lists.transform(listed, Printer::print)) + ")")
        + " FROM "
        + Values.toLiteral(path().toString())
        + (options.isEmpty() ? "" : " WITH " + String.join(" AND ", options));
  }

  private Path path() {
    return entity
        .copy
        .place()
        .source()
        .directory()
        .resolve(Source.expandHome(requireNonNull(entity.copy.file()).text()))
        .toAbsolutePath()
        .normalize();
  }

  /** Returns items in parentheses, on as many lines as they need. */
  private static String listOf(List<String> items) {
    StringBuilder text = new StringBuilder("(");
    for (String item : items) {
      boolean isFull = text.length() - text.lastIndexOf("\n") + item.length() > 90;
      text.append(text.length() == 1 ? "" : isFull ? ",\n         " : ", ").append(item);
    }
    return text + ")";
  }
}
