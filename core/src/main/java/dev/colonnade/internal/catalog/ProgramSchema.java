package dev.colonnade.internal.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.internal.derive.SortedView;
import dev.colonnade.internal.derive.ViewPart;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.FormerNames;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * A catalog as one program sees it, which gives it the answers of its own schema or an error. What
 * it declares has its own names and meaning, whatever other programs have made of the store. All
 * else is as the store has it. Immutable.
 */
public final class ProgramSchema {
  private final Catalog catalog;
  private final Schema stored;
  private final Declarations program;
  private Schema schema;

  /** From what is stored to what is seen, by the name that is seen, where they differ. */
  private final Map<QualifiedName, TableChange> changes = new HashMap<>();

  /** Why a family or view cannot be used. */
  private final Map<QualifiedName, String> misfits = new HashMap<>();

  private final SetMultimap<QualifiedName, Name> undeclared = HashMultimap.create();
  private final Map<Integer, Layout> layouts = new ConcurrentHashMap<>();

  ProgramSchema(Catalog catalog) {
    this.catalog = catalog;
    this.stored = catalog.schema();
    this.program = catalog.declarations();
    this.schema = stored;
    if (!program.declared().values().stream().allMatch(stored::has)) {
      schema = Schema.empty();
      stored.keyspaces().forEach(each -> schema = schema.withKeyspace(each));
      addViews(addFamilies());
      for (Definition query : Iterables.concat(program.declared().values(), stored.definitions())) {
        if (query instanceof NamedQuery) {
          add(query);
        }
      }
    }
  }

  /** What rests on something that is not seen, or not so, is left out. */
  @CanIgnoreReturnValue
  private boolean add(Definition definition) {
    Optional<Schema> more = schema.tryWith(definition);
    schema = more.orElse(schema);
    return more.isPresent();
  }

  /** Returns the changes of those that can be used, by their stored names. */
  private Map<QualifiedName, TableChange> addFamilies() {
    List<FamilySchema> own =
        ImmutableList.copyOf(Iterables.filter(program.declared().values(), FamilySchema.class));
    Map<QualifiedName, FamilyMatch> matches =
        FamilyMatch.of(own, name -> FormerNames.NONE, stored, catalog.history());
    Map<QualifiedName, TableChange> usable = new HashMap<>();
    for (FamilySchema family : own) {
      FamilyMatch match = matches.get(family.name());
      Optional<String> misfit =
          match == null
              ? Optional.of("the store no longer has it")
              : OwnFamily.misfitOf(match, catalog.history());
      if (misfit.isPresent()) {
        misfits.put(family.name(), misfit.get());
        add(family);
      } else {
        TableChange change = OwnFamily.of(requireNonNull(match).change());
        usable.put(change.old().name(), change);
        undeclared.putAll(
            family.name(),
            change.wanted().format().fields().stream()
                .skip(family.format().fields().size())
                .map(Field::name)
                .toList());
        add(change.wanted());
      }
    }
    for (FamilySchema family : stored.all(FamilySchema.class)) {
      if (!usable.containsKey(family.name()) && schema.find(family.name()).isEmpty()) {
        add(family);
        usable.put(family.name(), TableChange.none(family));
      }
    }
    return usable;
  }

  private void addViews(Map<QualifiedName, TableChange> families) {
    for (ViewSchema view : stored.all(ViewSchema.class)) {
      TableChange family = families.get(view.family());
      ViewSchema seen = family == null ? view : family.follow(view);
      // In the same words, the stored one is preferred: an earlier version may have planned it.
      if (program.declared().get(view.name()) instanceof ViewSchema own) {
        var unused = (own.isDeclaredAs(seen) && add(seen)) || add(own);
      } else if (!program.declared().containsKey(view.name())) {
        add(seen);
      }
    }
    Map<QualifiedName, TableChange> kept =
        KeptTables.of(stored, schema, families.values(), name -> true);
    changes.putAll(Maps.filterValues(kept, each -> !each.isNone()));
    for (ViewSchema view : schema.all(ViewSchema.class)) {
      if (!kept.containsKey(view.name())) {
        misfits.put(
            view.name(),
            view.sources().stream()
                .filter(misfits::containsKey)
                .map(source -> "neither is '" + source.name() + "', which it reads")
                .findFirst()
                .orElse(
                    "it has another " + (view.computation() == null ? "definition" : "SELECT")));
      }
    }
  }

  /** Returns what names mean to the program. */
  public Schema schema() {
    return schema;
  }

  /**
   * Returns the fields of each family that {@code SELECT *} leaves out, since the program does not
   * declare them.
   */
  public SetMultimap<QualifiedName, Name> undeclared() {
    return Multimaps.unmodifiableSetMultimap(undeclared);
  }

  /** Returns how many of the first value fields of a family the program knows of. */
  public int knownFieldsOf(FamilySchema family) {
    List<Field> fields = family.format().fields();
    if (program.declared().get(family.name()) instanceof FamilySchema own) {
      return own.format().fields().size();
    }
    FamilySchema met = program.met().getOrDefault(family.name(), family);
    int known = fields.size();
    while (known > 0 && !met.has(fields.get(known - 1).name())) {
      known--;
    }
    return known;
  }

  /** Returns the name under which the store has a family or view that can be used. */
  private QualifiedName storedNameOf(QualifiedName name) {
    String misfit = misfits.get(name);
    if (misfit != null) {
      throw new InvalidInputException(
          "in the store, '" + name.name() + "' is not as this program declares it: " + misfit,
          "run a program whose schema the store has; or, to give the store this program's,"
              + " 'colonnade apply' it");
    }
    TableChange change = changes.get(name);
    if (change != null) {
      return change.old().name();
    }
    // The store may have the name, but for something that the program does not see.
    return schema.find(name).isPresent() ? name : schema.schemaOf(name).name();
  }

  private Layout seen(QualifiedName name, Layout layout, Supplier<FamilySchema> own) {
    TableChange change = changes.get(name);
    return change == null
        ? layout
        : layouts.computeIfAbsent(
            layout.table().id(), id -> layout.seenAs(own.get(), layout.storage().after(change)));
  }

  /**
   * Returns the layout of a family or view.
   *
   * @throws InvalidInputException if {@code name} is neither, or the store's is not the program's
   */
  public Layout layout(QualifiedName name) {
    return seen(name, catalog.layout(storedNameOf(name)), () -> schema.schemaOf(name));
  }

  /**
   * Returns the layout of any of {@link Schema#tablesOf}: the results of a view have its name too.
   */
  public Layout layout(FamilySchema table) {
    Layout named = layout(table.name());
    return named.schema().equals(table)
        ? named
        : seen(
            table.name(), catalog.records(storedNameOf(table.name())).orElse(named), () -> table);
  }

  /** Returns the layout of one of the {@link ViewPart#of parts} of a table. */
  public Layout part(FamilySchema table, int number) {
    QualifiedName name = table.name();
    return number == 0
        ? layout(table)
        : seen(
            name,
            catalog.part(storedNameOf(name), number),
            () -> ViewPart.of(table, schema.familyOf(name)).get(number).schema());
  }

  /** Returns the layout of a family that may be written: see {@link Catalog#writable}. */
  public Layout writable(QualifiedName name) {
    return seen(name, catalog.writable(storedNameOf(name)), () -> schema.schemaOf(name));
  }

  /** Returns how a record gives its entry in a view, if that is a sorted copy. */
  public Optional<SortedView> sortedView(Layout view) {
    return catalog
        .sortedView(view)
        .map(
            sorted ->
                changes.isEmpty()
                    ? sorted
                    : new SortedView(layout(schema.familyOf(view.schema().name())), view));
  }

  /** Returns whether neither the program nor the store has a name. */
  public boolean isFree(QualifiedName name) {
    return schema.find(name).isEmpty() && stored.find(name).isEmpty();
  }

  /** Returns the same with one more family, whose cells are in no store. */
  public ProgramSchema beside(FamilySchema family) {
    return catalog.beside(family).program();
  }
}
