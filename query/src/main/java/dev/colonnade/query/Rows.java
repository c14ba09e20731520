package dev.colonnade.query;

import dev.colonnade.Column;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.RecordMapping;
import dev.colonnade.internal.codec.StoredTuples;
import dev.colonnade.query.physical.PlanNode;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.query.run.Program;
import dev.colonnade.query.run.Run;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The results of a SELECT, as tuples whose fields have the {@link #headings} as their names. */
public final class Rows extends Results<Tuple> implements Result {
  /**
   * How the fields of the results nest in the family or view that they are read from. Each list
   * holds positions among the {@link Rows#headings}; the first three are in the order of the sort,
   * and are empty if the results are not in that order.
   *
   * @param tuple the fields of the value, and whatever is computed
   */
  public record Nesting(
      List<Integer> key, List<Integer> superColumn, List<Integer> column, List<Integer> tuple) {}

  private final Program program;

  private final List<String> notes;

  Rows(Run run, List<String> notes) {
    super(run, values -> StoredTuples.labelled(values, run.program().format()));
    this.program = run.program();
    this.notes = notes;
  }

  /** Returns what was passed over in the files that the SELECT names, such as a title. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  List<Field> fields() {
    return program.format().fields();
  }

  /** Returns the names of the fields. */
  public List<String> headings() {
    return program.format().fields().stream().map(field -> field.name().toString()).toList();
  }

  /** Returns the types of the fields, which are known even if there are no results. */
  public List<FieldType> types() {
    return program.format().fields().stream().map(Field::type).toList();
  }

  /**
   * Returns these results as Java records, whose components are matched to the headings as {@link
   * Column#as} matches them to fields.
   *
   * @throws InvalidInputException if a component matches none
   */
  public <R extends Record> Results<R> as(Class<R> type) {
    try {
      RecordMapping<R> mapping = RecordMapping.of(type, program.format().fields(), "the results");
      return new Results<>(this, values -> mapping.read(position -> values[position]));
    } catch (InvalidInputException e) {
      close();
      throw e;
    }
  }

  /** Returns where each field stands in the sorted map that is read. */
  public Nesting nesting() {
    List<BoundSelect.Output> outputs = program.plan().query().outputs();
    List<Integer> all = IntStream.range(0, outputs.size()).boxed().toList();
    PlanNode root = program.plan().root();
    // On a cluster, a SELECT that is served may be sorted back into its stored order.
    boolean isRestored =
        !program.plan().query().select().allowsFiltering()
            && program
                .plan()
                .firstRead()
                .filter(first -> first.arrangement().goesByToken())
                .isPresent();
    ReadNode read =
        root.readUnder(node -> isRestored || node.keepsOrder())
            .filter(each -> !each.arrangement().merges())
            .orElse(null);
    if (read == null) {
      return new Nesting(List.of(), List.of(), List.of(), all);
    }
    Map<Name, Integer> shown = new HashMap<>();
    all.forEach(
        i ->
            read.item()
                .fieldOf(outputs.get(i).value())
                .ifPresent(field -> shown.putIfAbsent(field, i)));
    FamilySchema table = read.table();
    BiFunction<Integer, Integer, List<Integer>> positions =
        (from, to) ->
            table.identityNames().subList(from, to).stream()
                .map(shown::get)
                .filter(Objects::nonNull)
                .toList();
    int keyEnd = table.key().size();
    int superColumnEnd = keyEnd + table.superDepth();
    int columnEnd = table.identity().size();
    Set<Integer> identity = Set.copyOf(positions.apply(0, columnEnd));
    return new Nesting(
        positions.apply(0, keyEnd),
        positions.apply(keyEnd, superColumnEnd),
        positions.apply(superColumnEnd, columnEnd),
        all.stream().filter(i -> !identity.contains(i)).toList());
  }
}
