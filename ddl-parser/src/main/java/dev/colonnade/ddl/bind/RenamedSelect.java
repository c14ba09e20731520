package dev.colonnade.ddl.bind;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A SELECT that means in a changed schema what another meant before. As in PostgreSQL, a field that
 * it selects by name keeps its heading.
 *
 * @param headings the new ones of the results, by the old, where they differ nevertheless
 */
record RenamedSelect(Select select, Map<Name, Name> headings) {
  /**
   * Follows a change.
   *
   * @param tables gives the new name of each family and view
   * @param fields the new names of fields, by the old name of their family or view
   * @throws InvalidInputException if the SELECT makes no sense afterwards, or might mean something
   *     else
   */
  static RenamedSelect of(
      Select old,
      Schema before,
      Schema after,
      UnaryOperator<QualifiedName> tables,
      Map<QualifiedName, Map<Name, Name>> fields) {
    ListMultimap<Identifier, Namespace.Attribute> mentions = ArrayListMultimap.create();
    List<BoundSelect.Output> was =
        new Binding(new Scope(before, null), null, mentions::put)
            .bind(old, Surroundings.NONE)
            .outputs();
    Renamer renamer = new Renamer(old, after, mentions, tables, fields);
    Select select = old.withSelects(renamer::rename);
    List<BoundSelect.Output> is = BoundSelect.of(select, new Scope(after, null)).outputs();
    if (renamer.hasChangedJoin && is.size() != was.size()) {
      throw new InvalidInputException(
          "its USING would become an ON, which changes what * stands for");
    }
    Map<Name, Name> headings = new HashMap<>();
    Set<Name> staying = is.stream().map(BoundSelect.Output::heading).collect(toImmutableSet());
    for (int i = 0; i < is.size() && is.size() == was.size(); i++) {
      if (!staying.contains(was.get(i).heading())) {
        headings.put(was.get(i).heading(), is.get(i).heading());
      }
    }
    return new RenamedSelect(select, headings);
  }

  private static final class Renamer {
    private final ListMultimap<Identifier, Namespace.Attribute> mentions;
    private final UnaryOperator<QualifiedName> tables;
    private final Map<QualifiedName, Map<Name, Name>> fields;
    private final boolean isAlone;
    private final Set<Name> newNames = new HashSet<>();

    /** These now need the name of their table. */
    private final Set<Name> ambiguous = new HashSet<>();

    private boolean hasChangedJoin;

    Renamer(
        Select whole,
        Schema after,
        ListMultimap<Identifier, Namespace.Attribute> mentions,
        UnaryOperator<QualifiedName> tables,
        Map<QualifiedName, Map<Name, Name>> fields) {
      this.mentions = mentions;
      this.tables = tables;
      this.fields = fields;
      this.isAlone = whole.readsOneTable();
      whole
          .sources()
          .forEach(
              each -> newNames.addAll(fields.getOrDefault(nameOf(each.name()), Map.of()).values()));
      newNames.stream()
          .filter(
              name ->
                  !whole.isFlat()
                      || whole
                              .sources()
                              .filter(
                                  each ->
                                      after.schemaOf(tables.apply(nameOf(each.name()))).has(name))
                              .count()
                          > 1)
          .forEach(ambiguous::add);
      whole
          .selects()
          .flatMap(each -> each.joins().stream())
          .filter(this::usesRenamed)
          .forEach(join -> join.using().forEach(field -> ambiguous.add(field.name())));
    }

    private static QualifiedName nameOf(Reference table) {
      return new QualifiedName(requireNonNull(table.keyspace()), table.name());
    }

    private Name newNameOf(Namespace.Attribute field) {
      FromItem item = field.item();
      return item == null
          ? field.name()
          : fields
              .getOrDefault(item.named().name(), Map.of())
              .getOrDefault(field.name(), field.name());
    }

    private boolean usesRenamed(From.Join join) {
      return join.using().stream()
          .flatMap(each -> mentions.get(each).stream())
          .anyMatch(each -> !newNameOf(each).equals(each.name()));
    }

    /** Changes the clauses of one SELECT, but not the others that are in them. */
    Select rename(Select select) {
      Select named =
          select
              .withSelectors(select.selectors().stream().map(this::withHeading).toList())
              .withExpressions(each -> each.withFields(this::rename));
      Select renamed = named.source() == null ? named : named.withSource(rename(named.source()));
      renamed =
          renamed.withSelectors(renamed.selectors().stream().map(this::withoutIdleAlias).toList());
      Name alias = Iterables.getFirst(Sets.intersection(renamed.aliases(), newNames), null);
      if (alias != null) {
        throw new InvalidInputException(
            "it gives the name '" + alias + "' to something else, with AS");
      }
      return renamed;
    }

    private Select.Selector withHeading(Select.Selector selector) {
      return selector.alias() == null
              && selector.value() instanceof Expression.FieldValue value
              && !rename(value.field()).name().equals(value.field().name())
          ? new Select.Selector(value, new Identifier(value.field().name(), value.place()))
          : selector;
    }

    private Select.Selector withoutIdleAlias(Select.Selector selector) {
      return selector.alias() != null
              && selector.value() instanceof Expression.FieldValue value
              && newNames.contains(value.field().name())
              && value.field().name().equals(selector.alias().name())
          ? new Select.Selector(value, null)
          : selector;
    }

    private Identifier rename(Identifier mention) {
      Namespace.Attribute field = Iterables.getFirst(mentions.get(mention), null);
      if (field == null) {
        return mention;
      }
      Name name = newNameOf(field);
      boolean needsTable = ambiguous.contains(name) || ambiguous.contains(field.name());
      return new Identifier(
          needsTable ? field.table() : mention.qualifier(), name, mention.place());
    }

    private From rename(From source) {
      if (source instanceof From.Table table) {
        QualifiedName name = tables.apply(nameOf(table.name()));
        boolean keepsLabel = !isAlone && !name.name().equals(table.name().name());
        return new From.Table(
            Reference.to(name, table.name().place()), keepsLabel ? table.label() : table.alias());
      } else if (!(source instanceof From.Join join)) {
        return source;
      } else if (!usesRenamed(join)) {
        return new From.Join(
            join.kind(), rename(join.left()), rename(join.right()), join.using(), join.on());
      } else if (join.kind() == From.Join.Kind.FULL) {
        throw new InvalidInputException("its FULL JOIN has the field in USING");
      } else {
        hasChangedJoin = true;
        return new From.Join(
            join.kind(),
            rename(join.left()),
            rename(join.right()),
            List.of(),
            join.using().stream().map(this::equality).toList());
      }
    }

    private Expression equality(Identifier using) {
      return Syntax.EQUAL.of(
          using.place(),
          mentions.get(using).stream()
              .limit(2)
              .map(
                  side ->
                      new Expression.FieldValue(
                          new Identifier(side.table(), newNameOf(side), using.place())))
              .toArray(Expression[]::new));
    }
  }
}
