package dev.colonnade.internal.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.internal.derive.ViewPart;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The families and views of a schema for which stored tables have the right cells, whatever their
 * fields are called. Those keep their tables when the schema is applied, and can be read by a
 * program that has it.
 */
public final class KeptTables {
  private final Schema stored;
  private final Schema wanted;
  private final Map<QualifiedName, TableChange> kept = new LinkedHashMap<>();

  private KeptTables(Schema stored, Schema wanted) {
    this.stored = stored;
    this.wanted = wanted;
  }

  /**
   * Returns the change of each, by its wanted name. For a view with a SELECT that is the change of
   * its results.
   *
   * @param families those that keep their tables
   * @param mayStay whether a view may
   */
  public static Map<QualifiedName, TableChange> of(
      Schema stored,
      Schema wanted,
      Iterable<TableChange> families,
      Predicate<QualifiedName> mayStay) {
    KeptTables tables = new KeptTables(stored, wanted);
    families.forEach(each -> tables.kept.put(each.wanted().name(), each));
    for (ViewSchema view : wanted.all(ViewSchema.class)) {
      if (stored.find(view.name()).orElse(null) instanceof ViewSchema old
          && tables.kept.keySet().containsAll(view.sources())
          && mayStay.test(view.name())) {
        tables.changeOf(old, view).ifPresent(change -> tables.kept.put(view.name(), change));
      }
    }
    return tables.kept;
  }

  private Optional<TableChange> changeOf(ViewSchema old, ViewSchema view) {
    Computation before = old.computation();
    Computation after = view.computation();
    if (before == null || after == null) {
      return Optional.ofNullable(before == null && after == null ? kept.get(view.family()) : null)
          .filter(
              family -> family.old().name().equals(old.family()) && sortsAlike(old, view, family))
          .map(family -> family.of(stored.schemaOf(old.name()), wanted.schemaOf(view.name())))
          .filter(KeptTables::keepsEntries);
    }
    return changeOf(before, after).filter(results -> sortsAlike(old, view, results));
  }

  /** The same plan, on the same fields, puts the same values in the same places. */
  private Optional<TableChange> changeOf(Computation before, Computation after) {
    List<Name> from = before.results().fieldNames();
    List<Name> to = after.results().fieldNames();
    if (!before.plan().equals(after.plan())
        || from.size() != to.size()
        || before.sources().size() != after.sources().size()
        || Streams.zip(before.sources().stream(), after.sources().stream(), this::readsAlike)
            .anyMatch(alike -> !alike)) {
      return Optional.empty();
    }
    Map<Name, Name> sources = new LinkedHashMap<>();
    Streams.forEachPair(to.stream(), from.stream(), sources::put);
    return Optional.of(new TableChange(before.results(), after.results(), sources))
        .filter(
            change -> before.results().withFieldNames(change.renaming()).equals(after.results()));
  }

  private boolean readsAlike(Computation.Source old, Computation.Source source) {
    TableChange family = requireNonNull(kept.get(wanted.familyOf(source.name()).name()));
    return requireNonNull(kept.get(source.name())).old().name().equals(old.name())
        && old.identity().equals(source.identity().stream().map(family.sources()::get).toList())
        && old.fields()
            .equals(
                source.fields().stream()
                    .flatMap(
                        field ->
                            Stream.ofNullable(family.sources().get(field.name())).map(field::named))
                    .toList())
        && old.fields().size() == source.fields().size();
  }

  /** Returns whether two views have the same entries, in the same parts, for the same records. */
  private static boolean sortsAlike(ViewSchema old, ViewSchema view, TableChange family) {
    List<Name> named =
        ImmutableList.copyOf(
            Iterables.concat(view.identityNames(), requireNonNullElse(view.copied(), List.of())));
    if (!family.sources().keySet().containsAll(named)
        || !view.withFieldNames(name -> requireNonNull(family.sources().get(name)))
            .of(old.name(), old.family())
            .equals(old.of(old.name(), old.family()))) {
      return false;
    }
    List<ViewPart> before = ViewPart.of(old.schemaOver(family.old()), family.old());
    List<ViewPart> after = ViewPart.of(view.schemaOver(family.wanted()), family.wanted());
    UnaryOperator<Name> renaming = family.renaming();
    return before.stream()
            .map(part -> part.nulls().stream().map(renaming).toList())
            .toList()
            .equals(Lists.transform(after, ViewPart::nulls))
        && Iterables.getLast(before).holdsItsNulls() == Iterables.getLast(after).holdsItsNulls();
  }

  /** A value of another kind has other bytes, and an entry must be what its record gives. */
  private static boolean keepsEntries(TableChange view) {
    return view.keepsKeys() && view.changed((a, b) -> a.type().kind() != b.type().kind()).isEmpty();
  }
}
