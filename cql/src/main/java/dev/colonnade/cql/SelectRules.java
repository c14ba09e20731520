package dev.colonnade.cql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlTable.Index;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges one SELECT. */
final class SelectRules {

  private final CqlSelect select;
  private final CqlTable table;
  private final TypeChecker values;
  private final TypeChecker selectors;
  private final Restrictions where;
  private final AccessPath path;
  private final List<Column> selected;

  private SelectRules(CqlSelect select, CqlKeyspace keyspace) {
    this.select = select;
    this.table = select.table();
    this.values = TypeChecker.ofValues(keyspace, table);
    this.selectors = TypeChecker.ofSelectors(keyspace, table);
    this.selected =
        select.selectors().isEmpty()
            ? List.copyOf(table.columns().values())
            : results().flatMap(Term::columns).map(table::column).toList();
    this.where = new Restrictions(select.where(), values);
    this.path = new AccessPath(select, where);
  }

  static Effect judge(CqlSelect select, CqlKeyspace keyspace) {
    return new SelectRules(select, keyspace).judge();
  }

  private Effect judge() {
    results().forEach(this::checkSelector);
    checkStatics();
    checkDistinct();
    checkGroups();
    checkLimit(select.limit());
    checkLimit(select.perPartitionLimit());
    path.checkPossible();
    if (select.isAnn()) {
      checkAnn();
    } else if (!select.orderBy().isEmpty()) {
      checkOrder();
    }
    Effect read = new Effect.Read(select, path.access());
    Optional<Refusal> filtering = select.allowsFiltering() ? Optional.empty() : path.filtering();
    if (filtering.isPresent()) {
      throw table.indexes().stream()
              .anyMatch(
                  index ->
                      index.using() != null && !index.isSai() && !index.using().equals(Index.SASI))
          ? Refusal.notJudged(
              select.place(),
              "only the custom index of " + table.name().cited() + " knows what it serves")
          : filtering.get().with(read);
    }
    return read;
  }

  private Stream<Term> results() {
    return select.selectors().stream().map(CqlSelect.Selector::value);
  }

  private boolean aggregates() {
    return results().flatMap(Term::all).anyMatch(Term::isAggregate);
  }

  private void checkSelector(Term term) {
    if (selectors.typeOf(term) == null
        && term.all().noneMatch(Term.Call.class::isInstance)
        && term.columns().findAny().isEmpty()) {
      throw Refusal.invalid(
          term.place(),
          "nothing says what type " + Wording.excerpt(term.toString()) + " has",
          "name a column, or put a type before it, as in (int) 1");
    }
  }

  private void checkStatics() {
    if (!where.clustering.isEmpty()
        && selected.stream().anyMatch(SelectRules::isStatic)
        && selected.stream().allMatch(SelectRules::isOfPartition)) {
      throw Refusal.invalid(
          where.clustering.get(0).place(),
          "it selects only what the whole partition shares, so it cannot test "
              + where.clustering.get(0).cited(),
          "take out that test, or select a clustering column too");
    }
  }

  private static boolean isStatic(Column column) {
    return column.role() == CqlTable.Role.STATIC;
  }

  private static boolean isOfPartition(Column column) {
    return isStatic(column) || column.role() == CqlTable.Role.PARTITION;
  }

  private void checkDistinct() {
    if (!select.isDistinct()) {
      return;
    }
    String remedy =
        "select all of ("
            + Wording.list(table.partitionKey())
            + "), and besides those only static columns";
    Stream<Column> named =
        Stream.of(
                selected.stream(),
                where.all().flatMap(each -> each.columns().stream()),
                select.groupBy().stream().flatMap(Term::columns).map(table::column))
            .flatMap(each -> each);
    Optional<Column> stray = named.filter(column -> !isOfPartition(column)).findFirst();
    if (stray.isPresent()) {
      throw Refusal.invalid(
          select.place(),
          "DISTINCT lists partitions, and "
              + stray.get().name().cited()
              + " is neither in the partition key nor static",
          remedy);
    } else if (path.scans && !selected.containsAll(table.partitionKey())) {
      throw Refusal.invalid(select.place(), "DISTINCT must select the whole partition key", remedy);
    } else if (select.perPartitionLimit() != null) {
      throw Refusal.invalid(
          select.perPartitionLimit().place(),
          "DISTINCT gives one row for each partition already",
          "take out PER PARTITION LIMIT");
    }
  }

  private void checkGroups() {
    List<Term> groups = select.groupBy();
    if (groups.isEmpty()) {
      if (select.perPartitionLimit() != null && aggregates()) {
        throw Refusal.invalid(
            select.perPartitionLimit().place(),
            "an aggregate with no GROUP BY cannot have a PER PARTITION LIMIT",
            "take it out");
      }
      return;
    }
    List<Column> key = table.primaryKey();
    String remedy =
        "group by the start of ("
            + Wording.list(key)
            + "), with at least the partition key; a column that has = may be left out";
    int next = 0;
    for (Term group : groups) {
      int position = key.indexOf(groupedColumn(group, group.equals(Iterables.getLast(groups))));
      if (position < next || !key.subList(next, position).stream().allMatch(where::fixes)) {
        throw Refusal.invalid(group.place(), "GROUP BY must follow the primary key", remedy);
      }
      next = position + 1;
    }
    if (next < table.partitionKey().size()) {
      throw Refusal.invalid(
          groups.get(0).place(), "GROUP BY has only a part of the partition key", remedy);
    }
  }

  private Column groupedColumn(Term group, boolean isLast) {
    selectors.typeOf(group);
    List<Column> read = group.columns().distinct().map(table::column).toList();
    boolean isBucket =
        group instanceof Term.Call
            && isLast
            && !group.isAggregate()
            && read.size() == 1
            && read.get(0).role() == CqlTable.Role.CLUSTERING;
    if (!(group instanceof Term.ColumnName) && !isBucket) {
      throw Refusal.invalid(
          group.place(),
          "GROUP BY takes columns, and last of all a function of one clustering column",
          "write it like GROUP BY sensor, floor(at, 1h)");
    }
    return read.get(0);
  }

  private void checkLimit(@Nullable Term limit) {
    if (limit != null
        && !(limit instanceof Term.Marker)
        && requireNonNullElse(Ints.tryParse(limit.toString()), 0) < 1) {
      throw Refusal.invalid(
          limit.place(),
          "a limit is a whole number from 1 to 2,147,483,647",
          "write one, or a bind marker");
    }
  }

  private void checkOrder() {
    List<Column> clustering = table.clustering();
    Place place = select.orderBy().get(0).column().place();
    List<CqlSelect.Ordering> orderings =
        List.copyOf(
            select.orderBy().stream()
                .collect(
                    Collectors.toMap(
                        CqlSelect.Ordering::column,
                        each -> each,
                        (first, last) -> last,
                        LinkedHashMap::new))
                .values());
    String remedy =
        clustering.isEmpty()
            ? "give the table a clustering column to sort by"
            : "the rows are stored by ("
                + CqlPrinter.order(clustering)
                + "): ask for that order, or its exact reverse";
    Set<Boolean> reversals = new HashSet<>();
    int next = 0;
    for (CqlSelect.Ordering ordering : orderings) {
      Column column = table.column(ordering.column());
      int position = clustering.indexOf(column);
      if (position < 0) {
        throw Refusal.invalid(
            ordering.column().place(),
            "ORDER BY takes clustering columns, and " + column.name().cited() + " is not one",
            remedy);
      }
      reversals.add(ordering.descends() != column.descends());
      if (position < next
          || !clustering.subList(next, position).stream().allMatch(where::fixes)
          || reversals.size() > 1) {
        throw Refusal.invalid(
            ordering.column().place(), "the rows are not stored in this order", remedy);
      }
      next = position + 1;
    }
    if (path.scans) {
      throw Refusal.invalid(
          place,
          "ORDER BY needs = or IN on the whole partition key ("
              + Restrictions.cite(table.partitionKey())
              + ")",
          "only the rows within a partition are sorted: name one, or sort in the client");
    } else if (path.usesIndex) {
      throw Refusal.invalid(
          place,
          "a query that uses an index cannot have ORDER BY",
          "sort in the client, or read a table whose key has what you test");
    } else if (select.limit() == null && select.sortsPartitionsTogether()) {
      throw Refusal.invalid(
          place,
          "an ORDER BY over several partitions cannot be paged, and drivers page by default",
          "send one SELECT for each partition; or give it a LIMIT, and turn paging off for it");
    }
  }

  private void checkAnn() {
    CqlSelect.Ordering ordering = select.orderBy().get(0);
    Column column = table.column(ordering.column());
    Place place = ordering.column().place();
    if (select.orderBy().size() > 1 || ordering.descends()) {
      throw Refusal.invalid(
          place, "ANN OF must be the only order, and cannot be DESC", "take out the rest");
    } else if (column.type().kind() != CqlType.Kind.VECTOR
        || table.indexes().stream()
            .noneMatch(index -> index.isSai() && index.covers(column.name()))) {
      throw Refusal.invalid(
              place,
              "ANN OF needs a vector of floats with an index",
              "give " + column.name().cited() + " an index USING 'sai'")
          .with(
              Correction.runningFirst(
                  "CREATE INDEX ON " + table.name() + " (" + column + ") USING 'sai'"));
    } else if (select.limit() == null
        || select.perPartitionLimit() != null
        || aggregates()
        || !select.groupBy().isEmpty()) {
      throw Refusal.invalid(
          place,
          "ANN OF needs a LIMIT, and takes no aggregate or PER PARTITION LIMIT",
          "end it with LIMIT 10");
    }
    values.check(requireNonNull(ordering.annOf()), column.type(), column.name().cited());
  }
}
