package dev.colonnade.modeler.infer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.colonnade.ddl.bind.FromItem;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.Wording;
import dev.colonnade.query.copy.DataFile;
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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The entity that one file holds, and the statements that declare and load it. */
final class FileEntity {
  /** Fields that hold the key of another entity, and the evidence for that. */
  record Link(FileEntity target, List<ColumnProfile> fields, String reason) {}

  /** Options that only a file with no schema takes. */
  private static final ImmutableSet<String> NOT_OF_COPY = ImmutableSet.of("types", "key", "fields");

  final Statement.Copy copy;
  final Profile profile;
  final List<Link> links = new ArrayList<>();
  private final DataFile data;
  private final List<DataFile.Column> columns;
  private KeySearch.Key key = new KeySearch.Key(List.of(), "");

  FileEntity(Statement.Copy copy, DataFile data) {
    this.copy = copy;
    this.data = data;
    Multiset<String> headers =
        HashMultiset.create(
            data.columns().stream().map(each -> Strings.nullToEmpty(each.header())).toList());
    // COPY finds a column by its header, and takes only the first without one.
    this.columns =
        data.columns().stream()
            .filter(
                each ->
                    each.header() == null
                        || (each.header().isEmpty()
                            ? each.equals(data.columns().get(0))
                            : headers.count(each.header()) == 1))
            .toList();
    this.profile = new Profile(data, Lists.transform(columns, DataFile.Column::field));
  }

  Name name() {
    return copy.family().name();
  }

  /** Returns no fields if a record goes by its number. */
  List<ColumnProfile> key() {
    return key.fields();
  }

  void findKey(Predicate<Name> isShared) {
    List<Name> given =
        data.key().isEmpty() && isNumbered() ? data.flat().identityNames() : data.key();
    given.forEach(data.flat()::field);
    key =
        given.isEmpty()
            ? new KeySearch(profile, isShared).find()
            : new KeySearch.Key(
                given.stream()
                    .flatMap(
                        name -> profile.columns.stream().filter(each -> each.name().equals(name)))
                    .toList(),
                "as the options say");
  }

  private boolean isNumbered() {
    return !data.flat().has(FromItem.RECORD_NUMBER);
  }

  /** {@code asked} are the fields whose counts matter, besides those of keys. */
  String print(Set<Name> asked) {
    Set<Name> taken = new HashSet<>(data.flat().fieldNames());
    Name number = key().isEmpty() ? Name.firstFree("id", taken::add) : null;
    List<Field> identity =
        new ArrayList<>(
            Lists.transform(key(), each -> Field.required(each.name(), each.field.type())));
    if (number != null) {
      identity.add(Field.required(number, FieldType.named("bigint")));
      // A gradebook has several records on each line.
      data.flat().identity().stream().skip(1).forEach(part -> identity.add(part.toField()));
    }
    List<Field> values =
        columns.stream()
            .map(DataFile.Column::field)
            .filter(field -> identity.stream().noneMatch(each -> each.name().equals(field.name())))
            .toList();
    String name = Printer.print(name());
    return reasons(number)
        + "CREATE ENTITY "
        + name
        + " (\n  KEY   "
        + listOf(Lists.transform(identity, Printer::printBriefly))
        + (values.isEmpty()
            ? ""
            : ",\n  VALUE " + listOf(Lists.transform(values, Printer::printBriefly)))
        + "\n)"
        + (links.isEmpty()
            ? ""
            : " REFERENCES " + Wording.list(Lists.transform(links, this::print)))
        + ";\n"
        + (profile.records() == 0 ? "" : "EXPECT " + name + " " + listOf(figures(asked)) + ";\n")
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
            ? "The key is " + KeySearch.namesOf(key()) + ": " + key.reason() + "."
            : "The key is " + number + ", the record's number: " + key.reason() + ".");
    links.forEach(
        link ->
            lines.add(
                "It refers to "
                    + Printer.print(link.target().name())
                    + " by "
                    + KeySearch.namesOf(link.fields())
                    + ": "
                    + link.reason()
                    + "."));
    for (DataFile.Column column : data.columns()) {
      if (column.doubt() != null) {
        lines.add(column.doubt().problem() + ", so it is text.");
      } else if (!columns.contains(column)) {
        lines.add(
            "The column "
                + Printer.print(column.field().name())
                + " is left out: it has no header of its own.");
      }
    }
    data.notes().forEach(note -> lines.add("In reading it: " + note + "."));
    return lines.stream().map(line -> "-- " + line + "\n").collect(joining());
  }

  private String print(Link link) {
    String target = Printer.print(link.target().name());
    if (KeySearch.namesOf(link.fields()).equalsIgnoreCase(KeySearch.namesOf(link.target().key()))) {
      return target;
    }
    boolean isOneOfMany =
        link.target().equals(this)
            || links.stream().filter(each -> each.target().equals(link.target())).count() > 1;
    String role = link.fields().get(0).name().toString().replaceFirst("(?i)(?<=.)_?id$", "");
    return target
        + (isOneOfMany ? " AS " + Printer.print(Name.of(role)) : "")
        + " ("
        + KeySearch.namesOf(link.fields())
        + ")";
  }

  private List<String> figures(Set<Name> asked) {
    List<String> figures = new ArrayList<>(List.of("RECORDS " + profile.records()));
    for (ColumnProfile column : profile.columns) {
      boolean matters =
          asked.contains(column.name())
              || key().contains(column)
              || links.stream().anyMatch(link -> link.fields().contains(column));
      double count = Math.min((double) profile.records(), column.distinct.estimate());
      long bytes = Math.round(column.textBytes.getAverage());
      if (matters && count > 0 && !key().equals(List.of(column))) {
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

  /** Its path is whole, as nothing says where the schema will be saved. */
  private String printCopy(@Nullable Name number) {
    Map<String, String> headers = new LinkedHashMap<>();
    List<Name> listed = new ArrayList<>();
    for (DataFile.Column column : columns) {
      String field = column.field().name().toString();
      if (column.header() != null && data.isHeaderless()) {
        listed.add(column.field().name());
      } else if (column.header() != null
          && !DataFile.isFoundUnder(column.field().name(), column.header())) {
        headers.put(field, column.header());
      }
    }
    List<String> options = new ArrayList<>();
    copy.settings().stream()
        .filter(each -> !NOT_OF_COPY.contains(each.name().name().folded()))
        .forEach(each -> options.add(each.name() + " = " + Printer.print(each.value())));
    if (!headers.isEmpty()) {
      options.add("fields = " + Values.toLiteral(headers));
    }
    if (number != null) {
      options.add("number = " + Values.toLiteral(number.toString()));
    }
    return "COPY "
        + Printer.print(name())
        + (listed.isEmpty()
            ? ""
            : " (" + Wording.list(Lists.transform(listed, Printer::print)) + ")")
        + " FROM "
        + Values.toLiteral(path().toString())
        + (options.isEmpty() ? "" : " WITH " + String.join(" AND ", options));
  }

  private Path path() {
    return copy.place()
        .source()
        .directory()
        .resolve(Source.expandHome(requireNonNull(copy.file()).text()))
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
