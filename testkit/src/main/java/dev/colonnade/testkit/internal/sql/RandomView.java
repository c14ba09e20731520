package dev.colonnade.testkit.internal.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.query.Session;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Draws views over some families and earlier views.
 *
 * @param trial a session on a store that has those and some records, in which each view is made as
 *     it is drawn
 * @param longest the most characters of a SELECT
 */
record RandomView(List<ViewSource> families, Session trial, int longest, Dice dice) {
  /** A SELECT that may have more results than this is passed over. */
  private static final int LARGEST = 60;

  /** The reasons for which a SELECT is passed over, once the store has refused it. */
  private static final Pattern BEYOND_LIMITS = Pattern.compile("steps to keep|too large|reads no");

  /** Returns a view, which may read the {@code earlier} ones. */
  ViewSource draw(String name, List<ViewSource> earlier) {
    Optional<ViewSource> view = Optional.empty();
    while (view.isEmpty()) {
      view =
          dice.oneIn(6)
              ? Optional.of(
                  sorted(name, dice.pick(earlier.isEmpty() || dice.oneIn(2) ? families : earlier)))
              : computed(name, dice.some(dice.between(0, 1), earlier));
    }
    return view.get();
  }

  /** Returns a view that only sorts. One of a family may be unique, with part of its identity. */
  private ViewSource sorted(String name, ViewSource source) {
    List<Attribute> order =
        Stream.concat(dice.some(2, source.fields()).stream(), source.identity().stream())
            .distinct()
            .toList();
    boolean unique = families.contains(source) && order.size() > 2 && dice.oneIn(2);
    List<Attribute> kept = unique ? order.subList(0, order.size() - 1) : order;
    String select = "SELECT " + Wording.list(source.fieldNames()) + " FROM " + source.name();
    boolean isShort =
        !source.create().ours().matches("CREATE (UNIQUE )?VIEW \\w+ FROM.*") && !dice.oneIn(4);
    String head = "CREATE " + (unique ? "UNIQUE " : "") + "VIEW " + name;
    Text create =
        new Text(
            isShort
                ? head + " FROM " + source.name() + clauses(kept)
                : head + clauses(kept) + " AS " + select,
            "CREATE VIEW " + name + " AS " + select + (isShort ? withoutNulls(kept) : ""));
    ViewComparison.run(create.ours(), trial);
    return new ViewSource(
        source.table().written(Text.of(name)), source.depth() + (isShort ? 0 : 1), create);
  }

  private Optional<ViewSource> computed(String name, List<ViewSource> earlier) {
    Nest nest =
        Nest.ofView(
            Lists.transform(families, ViewSource::table),
            Lists.transform(earlier, ViewSource::table),
            dice);
    TableExpression select = RandomQuery.subquery(nest, List.of());
    if (select.size() > LARGEST
        || select.text().ours().length() > longest
        || (!hasSeveralResults(select) && !dice.oneIn(4))) {
      return Optional.empty();
    }
    // It is sorted by the fewest of its fields that the store takes, or else as the store likes.
    List<Attribute> order = dice.some(dice.oneIn(3) ? 0 : select.fields().size(), select.fields());
    for (int size = 1; ; size++) {
      boolean isSorted = size <= order.size();
      Text create =
          Text.forms(
              "CREATE VIEW " + name + (isSorted ? clauses(order.subList(0, size)) : "") + " AS %s",
              "CREATE VIEW " + name + " AS %s",
              select.text());
      try {
        trial.execute(create.ours());
        int depth = earlier.stream().mapToInt(ViewSource::depth).max().orElse(0);
        return Optional.of(new ViewSource(select.written(Text.of(name)), depth + 1, create));
      } catch (InvalidInputException e) {
        if (BEYOND_LIMITS.matcher(e.problem()).find()) {
          return Optional.empty();
        } else if (!isSorted || !e.problem().contains("would lose")) {
          throw new AssertionError(create.ours(), e);
        }
      } catch (RuntimeException e) {
        throw new AssertionError(create.ours(), e);
      }
    }
  }

  private boolean hasSeveralResults(TableExpression select) {
    return trial.query(select.text().ours() + " ALLOW FILTERING").toList().size() > 1;
  }

  private String clauses(List<Attribute> order) {
    List<String> parts =
        order.stream().map(each -> each.name() + (dice.oneIn(3) ? " DESC" : "")).toList();
    int keySize = dice.between(0, parts.size());
    return " (KEY (%s), COLUMN (%s))"
        .formatted(
            Wording.list(parts.subList(0, keySize)),
            Wording.list(parts.subList(keySize, parts.size())));
  }

  private static String withoutNulls(List<Attribute> order) {
    return " WHERE 1"
        + order.stream().map(each -> " AND " + each.name() + " IS NOT NULL").collect(joining());
  }
}
