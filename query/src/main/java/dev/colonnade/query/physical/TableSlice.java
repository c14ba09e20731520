package dev.colonnade.query.physical;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.FieldTest;
import dev.colonnade.internal.algebra.FieldTest.Form;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.derive.ViewPart;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.LikePattern;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.expression.ValueSet;
import dev.colonnade.internal.read.Bound;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.read.SpanPlan;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * As much of a WHERE as the order of one family or view takes care of: lists of values for its
 * leading fields, then a range on the next. Immutable.
 */
public final class TableSlice {
  private static final String NO_PREFIX =
      "only a prefix and then % makes a slice of LIKE, where _ is a wildcard unless it is escaped";

  private final Where where;
  private final FamilySchema table;
  private final List<FieldTest> lists = new ArrayList<>();
  private final List<FieldTest> range = new ArrayList<>();
  private final List<FieldTest> nullTests = new ArrayList<>();
  private final List<Expr> rest;
  private final List<ValueOrder> orders;
  private final boolean filters;
  private final boolean isOneRange;

  /** The conditions that read no record. */
  private final List<Expr> gates;

  /** If the read {@code filters}, a LIKE whose pattern is not known yet may be any pattern. */
  public TableSlice(Where where, FamilySchema table, boolean filters) {
    this.where = where;
    this.table = table;
    this.filters = filters;
    this.orders = table.identity().stream().map(field -> new ValueOrder(field.type())).toList();
    this.gates = where.conditions().stream().filter(Expr::isInvariant).toList();
    List<Name> fields = table.identityNames();
    for (Name field : fields.subList(0, where.listedPrefix(table))) {
      lists.add(where.find(field, Form.IS_NULL, Form.EQUAL, Form.IN).orElseThrow());
    }
    if (lists.size() < fields.size()) {
      boundOf(Form.LOWER).ifPresent(range::add);
      boundOf(Form.UPPER).ifPresent(range::add);
      where
          .find(fields.get(lists.size()), Form.LIKE)
          .filter(like -> range.isEmpty())
          .ifPresent(range::add);
    }
    for (Name field : where.item().family().fieldNames()) {
      boolean isSorted = table.has(field) && table.indexOf(field) < fields.size();
      if (isSorted || !where.item().family().field(field).nullable()) {
        where.on(field).stream().filter(test -> test.values().isEmpty()).forEach(nullTests::add);
      }
    }
    this.isOneRange = !scansRows() && lists.stream().noneMatch(test -> test.form() == Form.IN);
    Set<Expr> taken =
        tests().stream().filter(this::isExact).map(FieldTest::condition).collect(toImmutableSet());
    this.rest =
        where.conditions().stream()
            .filter(each -> !taken.contains(each) && !each.isInvariant())
            .toList();
  }

  /**
   * A tuple bounds fields that follow each other in a column name, and none of which can be null.
   */
  private Optional<FieldTest> boundOf(Form side) {
    List<Name> next = table.identityNames().subList(lists.size(), table.identity().size());
    return where.on(next.get(0)).stream()
        .filter(test -> test.form() == side && Collections.indexOfSubList(next, test.fields()) == 0)
        .filter(
            test ->
                test.fields().size() == 1
                    || (!scansRows() && test.fields().stream().allMatch(where::excludesNulls)))
        .findFirst();
  }

  private boolean isExact(FieldTest test) {
    if (test.form() != Form.LIKE) {
      return true;
    }
    return test.values().get(0) instanceof Expr.Constant known
        ? !(known.value() instanceof LikePattern pattern) || pattern.isPrefix()
        : !filters;
  }

  /** Returns the family or view. */
  public FamilySchema table() {
    return table;
  }

  /** Returns all of the WHERE. */
  public Where where() {
    return where;
  }

  /** Returns the tests that it takes care of. */
  public List<FieldTest> tests() {
    return Stream.of(lists, range, nullTests).flatMap(List::stream).distinct().toList();
  }

  /** Returns the conditions that each record must still be tested by. */
  public List<Expr> rest() {
    return rest;
  }

  /**
   * Returns the fields that have one value in all that is read. One that only a filter fixes is not
   * among them.
   */
  public List<Name> fixed() {
    return tests().stream()
        .filter(test -> test.form() == Form.EQUAL || test.form() == Form.IS_NULL)
        .map(FieldTest::field)
        .toList();
  }

  /** Returns how many leading fields have their values listed. */
  public int listed() {
    return lists.size();
  }

  /** Returns a measure of how little it leaves to read. */
  public int narrowness() {
    return 2 * lists.size() + (range.isEmpty() ? 0 : 1);
  }

  /** Returns whether the rows have to be looked for, because WHERE does not name them. */
  public boolean scansRows() {
    return lists.size() < table.key().size();
  }

  /** Returns whether there is a row key, and it leaves all of that open. */
  public boolean scansAllRows() {
    return scansRows() && narrowness() == 0;
  }

  /** Returns whether it lies within one row, and no list has several values. */
  public boolean isOneRange() {
    return isOneRange;
  }

  /** Returns whether it has all the columns of its rows. */
  public boolean hasWholeRows() {
    return lists.size() == table.key().size() && range.isEmpty();
  }

  /** Returns whether the statement itself lists every record that is read. */
  public boolean listsRecords() {
    return lists.size() == table.identity().size();
  }

  /** Returns whether it names just one. */
  public boolean namesOneRecord() {
    return listsRecords() && isOneRange;
  }

  /** Returns why one of the conditions that are {@linkplain #rest left} is. */
  public String obstacleTo(Expr condition) {
    return FieldTest.of(condition, where.item(), Expr::isInvariant)
        .map(this::obstacleTo)
        .orElse("only a test of a field by =, IN, IS NULL, a range or a prefix makes a slice");
  }

  private String obstacleTo(FieldTest test) {
    List<Name> fields = table.identityNames();
    int index = fields.indexOf(test.field());
    if (test.form() == Form.IS_NULL && !where.demandsNull(test.field())) {
      return "'" + test.field() + "' is never null";
    } else if (index < 0) {
      return "it is not sorted by '" + test.field() + "'";
    } else if (index > lists.size()) {
      return "a test of '"
          + test.field()
          + "' needs = or IN on '"
          + fields.get(lists.size())
          + "', which comes before it";
    } else if (test.fields().size() > 1) {
      return "a tuple must be of fields that follow each other in the column name, and are not"
          + " null";
    }
    return isExact(test) ? "'" + test.field() + "' is restricted twice" : NO_PREFIX;
  }

  /**
   * Returns the selection of one run, in stored order, or nothing if no record can pass. A field
   * that must be null has no place in it, as it has none in its {@link ViewPart}.
   *
   * @throws InvalidInputException if a pattern turns out to be no prefix, or there are too many
   *     values
   */
  @CanIgnoreReturnValue
  public Optional<Selection> select(Context inputs) {
    List<List<Object>> equalities = new ArrayList<>(lists.size());
    for (FieldTest test : lists) {
      if (test.form() != Form.IS_NULL) {
        Object given = test.values().get(0).evaluate(Fields.NONE, inputs);
        List<Object> values = new ArrayList<>();
        for (Object each :
            given instanceof ValueSet set
                ? set.members()
                : Optional.ofNullable(given).map(List::of).orElse(List.of())) {
          Optional.ofNullable(exactly(test.field(), each)).ifPresent(values::add);
        }
        equalities.add(values);
      }
    }
    SpanPlan.checkCombinations(equalities);
    Bound lower = null;
    Bound upper = null;
    for (FieldTest test : range) {
      Object first = test.values().get(0).evaluate(Fields.NONE, inputs);
      if (first == null) {
        return Optional.empty();
      } else if (first instanceof LikePattern pattern) {
        if (!pattern.isPrefix() && isExact(test)) {
          throw new InvalidInputException(
              NO_PREFIX, "a SELECT with ALLOW FILTERING takes any pattern");
        } else if (exactly(test.field(), pattern.prefix()) == null) {
          return Optional.empty();
        }
        lower = new Bound(List.of(pattern.prefix()), /* inclusive= */ true);
        upper = after(pattern.prefix(), table.field(test.field()).type());
      } else if (test.form() == Form.LOWER) {
        lower = boundOf(test, inputs);
      } else {
        upper = boundOf(test, inputs);
      }
    }
    for (Expr gate : gates) {
      if (!gate.holds(Fields.NONE, inputs)) {
        return Optional.empty();
      }
    }
    return equalities.contains(List.of())
        ? Optional.empty()
        : Optional.of(new Selection(equalities, lower, upper, false, false, Span.ALL));
  }

  private @Nullable Object exactly(Name field, Object value) {
    return orders.get(table.indexOf(field)).exactly(value);
  }

  /** A tuple says nothing beyond a null, or beyond a value that its field cannot have. */
  private Bound boundOf(FieldTest test, Context inputs) {
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < test.fields().size(); i++) {
      Object given = test.values().get(i).evaluate(Fields.NONE, inputs);
      if (given == null) {
        return new Bound(values, /* inclusive= */ false);
      }
      Object own = i == test.fields().size() - 1 ? null : exactly(test.fields().get(i), given);
      values.add(requireNonNullElse(own, given));
      if (own == null) {
        break;
      }
    }
    return new Bound(values, test.isInclusive());
  }

  /** Text with a prefix runs up to that prefix with its last character raised. */
  private static @Nullable Bound after(String text, FieldType type) {
    int[] prefix = text.codePoints().toArray();
    int greatest = type.sortsAs(Comparators.ASCII) ? Ascii.MAX : Character.MAX_CODE_POINT;
    for (int last = prefix.length - 1; last >= 0; last--) {
      if (prefix[last] < greatest) {
        prefix[last] =
            prefix[last] + 1 == Character.MIN_SURROGATE
                ? Character.MAX_SURROGATE + 1
                : prefix[last] + 1;
        return new Bound(List.of(new String(prefix, 0, last + 1)), /* inclusive= */ false);
      }
    }
    return null;
  }
}
