package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.KeyFunctions;
import dev.colonnade.internal.stage.KeyPart;
import dev.colonnade.internal.stage.ViewDraft;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of a view's results, which of them identify one, and how they are laid out. */
final class ResultShape {
  private final QualifiedName view;
  private final BoundSelect query;
  private final @Nullable ViewSchema shape;
  private final List<Name> outputs = new ArrayList<>();
  private final ViewDraft draft;

  /** The fields that identify a result. Each is an output, the twin of one, or hidden. */
  private final Map<Name, KeyPart> identity = new LinkedHashMap<>();

  /** The same fields as a view is sorted by them, which is with an output in place of its twin. */
  private final List<Name> sortable = new ArrayList<>();

  /**
   * {@code shape} has the view's KEY and COLUMN, unless they are left out.
   *
   * @throws InvalidInputException if that does not identify an entry
   */
  ResultShape(QualifiedName view, BoundSelect query, @Nullable ViewSchema shape) {
    this.view = view;
    this.query = query;
    this.shape = shape;
    nameOutputs();
    List<Name> sorted = shape == null ? outputs : shape.identityNames();
    sorted.forEach(this::checkIsSelected);
    this.draft =
        new ViewDraft(
            query.tree(),
            Lists.transform(query.outputs(), BoundSelect.Output::value),
            sorted.stream().filter(outputs::contains).map(outputs::indexOf).toList());
    draft.identity().forEach(this::nameInIdentity);
    if (shape != null) {
      checkIdentifies(shape);
    }
  }

  private void nameOutputs() {
    for (BoundSelect.Output output : query.outputs()) {
      Name name =
          query.spelling().find(output.value()).orElse(null) instanceof Expression.FieldValue field
                  && output.heading().folded().endsWith("." + field.field().name().folded())
                  && !query.select().aliases().contains(output.heading())
              ? field.field().name()
              : output.heading();
      if (name.equals(FamilySchema.EXTRAS.name())) {
        throw new InvalidInputException(
            "a view with a SELECT has no unnamed fields",
            "list the fields; \"...\" AS rest keeps the unnamed ones");
      } else if (HiddenNames.contains(name.toString())) {
        throw new InvalidInputException(
            "a name such as '" + name + "' is kept for the store's own fields",
            "rename it with AS");
      } else if (outputs.contains(name)) {
        throw new InvalidInputException(
            "view '" + view.name() + "' would have two fields named '" + name + "'",
            "list the fields, and rename one with AS");
      }
      outputs.add(name);
    }
  }

  private void checkIsSelected(Name field) {
    if (!outputs.contains(field) && !HiddenNames.contains(field.toString())) {
      throw new InvalidInputException(
          "the SELECT of '" + view.name() + "' gives no '" + field + "'",
          Wording.suggest(field.toString(), outputs, "add it after SELECT"),
          field.toString());
    }
  }

  private void nameInIdentity(KeyPart part) {
    Expr value = KeyFunctions.valueIn(part.value());
    Name output =
        draft
            .outputFor(part)
            .map(outputs::get)
            .filter(each -> !sortable.contains(each) && value.type().isOrdered())
            .orElse(null);
    Name name =
        output == null
            ? Name.of(HiddenNames.key(identity.size() + 1))
            : value.equals(part.value()) ? output : Name.of(HiddenNames.twinOf(output.toString()));
    identity.put(name, part);
    sortable.add(requireNonNullElse(output, name));
  }

  /** What the SELECT has, or could have, must be named. Only the rest is added unasked. */
  private void checkIdentifies(ViewSchema shape) {
    List<String> missing = new ArrayList<>();
    List<String> unselected = new ArrayList<>();
    Streams.forEachPair(
        sortable.stream(),
        identity.values().stream(),
        (name, part) -> {
          if (outputs.contains(name)) {
            missing.addAll(
                shape.unique() || shape.identityNames().contains(name)
                    ? List.of()
                    : List.of(Printer.print(name)));
          } else if (query.select().isFlat()
              && !shape.identityNames().contains(name)
              && draft.outputFor(part).isEmpty()) {
            draft
                .boundFormOf(part)
                .map(each -> Printer.print(query.spelling().of(each)))
                .filter(each -> !HiddenNames.contains(each.replace("\"", "")))
                .ifPresent(each -> List.of(missing, unselected).forEach(list -> list.add(each)));
          }
        });
    if (!missing.isEmpty()) {
      String select = "add " + Wording.list(unselected) + " after SELECT";
      String sort = "add " + Wording.list(missing) + " to the end of its COLUMN";
      throw new InvalidInputException(
          "view '"
              + view.name()
              + "' would lose "
              + (draft.isOfGroups()
                  ? "groups"
                  : draft
                      .family()
                      .map(each -> "records of '" + each.name().name() + "'")
                      .orElse("results"))
              + " that differ only in "
              + Wording.list(missing),
          shape.unique() ? select : unselected.isEmpty() ? sort : select + ", and " + sort);
    }
  }

  /** Returns the view, whose SELECT is printed as {@code text}. */
  ViewSchema view(String text) {
    FamilySchema natural = byIdentity();
    ViewSchema order = shape == null ? sortedAs(natural) : withHiddenKeys(shape, sortable);
    // Then nothing is gained by a second copy.
    boolean isOneTable =
        !draft.fixesLayout() && Set.copyOf(order.identityNames()).equals(identity.keySet());
    FamilySchema results = isOneTable ? order.of(view, view).schemaOver(natural) : natural;
    List<Expr> fields =
        results.fieldNames().stream()
            .map(
                name ->
                    identity.containsKey(name)
                        ? requireNonNull(identity.get(name)).value()
                        : draft.output(outputs.indexOf(name)))
            .toList();
    return order.of(draft.computation(text, results, fields));
  }

  private ViewSchema sortedAs(FamilySchema results) {
    List<Name> names = List.copyOf(identity.keySet());
    Function<KeyField, ViewSchema.Part> part =
        field -> new ViewSchema.Part(sortable.get(names.indexOf(field.name())), field.direction());
    return new ViewSchema(
        view,
        view,
        results.key().stream().map(part).toList(),
        results.bucket(),
        results.columnName().stream().map(part).toList(),
        0,
        null);
  }

  /** Adds to the end of a view's COLUMN those {@code keys} that it lacks, unless it is unique. */
  static ViewSchema withHiddenKeys(ViewSchema shape, List<Name> keys) {
    Stream<ViewSchema.Part> hidden =
        keys.stream()
            .filter(name -> !shape.unique() && !shape.identityNames().contains(name))
            .map(name -> new ViewSchema.Part(name, Direction.ASC));
    return new ViewSchema(
        shape.name(),
        shape.family(),
        shape.key(),
        shape.bucket(),
        Stream.concat(shape.columnName().stream(), hidden).toList(),
        shape.superDepth(),
        shape.copied(),
        shape.unique(),
        null);
  }

  /**
   * Records keep the order of their source. Groups share the view's rows, if those are by groups.
   */
  private FamilySchema byIdentity() {
    List<Name> rows =
        shape == null ? List.of() : Lists.transform(shape.key(), ViewSchema.Part::field);
    boolean sharesRows = draft.isOfGroups() && !rows.isEmpty() && sortable.containsAll(rows);
    List<KeyField> key = new ArrayList<>();
    List<KeyField> name = new ArrayList<>();
    identity.forEach(
        (field, part) -> {
          int place = key.size() + name.size();
          boolean inKey = sharesRows ? rows.contains(sortable.get(place)) : place < draft.keySize();
          (inKey ? key : name).add(new KeyField(field, part.value().type(), part.direction()));
        });
    Bucket bucket =
        draft
            .family()
            .flatMap(
                source ->
                    Optional.ofNullable(source.bucket())
                        .map(
                            own ->
                                new Bucket(own.unit(), sortable.get(source.indexOf(own.field())))))
            .orElse(null);
    List<Field> values =
        IntStream.range(0, outputs.size())
            .filter(i -> !identity.containsKey(outputs.get(i)))
            .mapToObj(
                i -> new Field(outputs.get(i), draft.output(i).type(), draft.mayBeNull(i), null))
            .toList();
    return new FamilySchema(view, key, bucket, name, 0, TupleFormat.of(values), 0);
  }
}
