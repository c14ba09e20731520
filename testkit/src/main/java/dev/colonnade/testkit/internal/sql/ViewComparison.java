package dev.colonnade.testkit.internal.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Store;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Random views, up to three deep, over four small families; random writes to those; and the check
 * that each view has what SQLite makes of the families' records.
 *
 * <p>The fields have few values, so that groups often empty and fill again, lose their extreme, and
 * gain and lose their parents. A family is often joined to itself, so one statement changes both
 * sides. It needs SQLite's JDBC driver on the class path.
 */
public final class ViewComparison {
  private static final int VIEWS = 6;
  private static final int DEEPEST = 3;

  private final List<ViewSource> families;
  private final List<ViewSource> views = new ArrayList<>();

  /** Draws the families and the views. */
  public ViewComparison(Random random) {
    this(random, Integer.MAX_VALUE);
  }

  /** Returns one whose views take few tables, since a cluster is slow to make those. */
  public static ViewComparison forCluster(Random random) {
    return new ViewComparison(random, /* longest= */ 250);
  }

  private ViewComparison(Random random, int longest) {
    Dice dice = new Dice(random);
    families = Stream.of("a", "b", "c").map(name -> ViewSource.family(name, dice)).toList();
    try (Store store = Store.inMemory(Schema.empty())) {
      Session trial = Session.on(store);
      schema().forEach(trial::execute);
      load(random).forEach(trial::execute);
      List<ViewSource> sources = new ArrayList<>();
      while (views.size() < VIEWS) {
        ViewSource view =
            new RandomView(families, trial, longest, dice).draw("v" + views.size(), sources);
        views.add(view);
        // A unique view may be refused, so nothing rests on one.
        if (view.depth() < DEEPEST && !view.create().ours().contains("UNIQUE")) {
          sources.add(view);
        }
      }
    }
  }

  /** Returns the statements that make the families, and then the views. */
  public List<String> schema() {
    return Stream.concat(
            Stream.of(SmallFamilies.COLLECTIONS),
            Stream.concat(families.stream(), views.stream()).map(ViewSource::create))
        .map(Text::ours)
        .toList();
  }

  /** Returns writes that give each family some records, which do not expire. */
  public List<String> load(Random random) {
    Dice dice = new Dice(random);
    return Stream.concat(
            families.stream().map(each -> new RandomWrites(each, dice).insert(10)),
            dice.several(4, 4, () -> RandomWrites.insertCollections(dice)).stream())
        .toList();
  }

  /** Returns a write. For a COPY, it writes {@code file}. */
  public String write(Random random, Path file) throws IOException {
    Dice dice = new Dice(random);
    return dice.oneIn(10) ? new RandomWrites(dice.pick(families), dice).copy(file) : write(random);
  }

  /** Returns a write that needs no file. */
  public String write(Random random) {
    Dice dice = new Dice(random);
    return dice.oneIn(7)
        ? RandomWrites.toCollections(dice)
        : new RandomWrites(dice.pick(families), dice).draw();
  }

  /** Runs a statement, and returns false if a unique view refused it. */
  @CanIgnoreReturnValue
  public static boolean run(String statement, Session session) {
    try {
      session.execute(statement);
      return true;
    } catch (InvalidInputException e) {
      if (!e.problem().contains("is unique, and")) {
        throw new AssertionError(statement, e);
      }
      return false;
    }
  }

  /** Checks the views that the store has, and returns how many entries those have. */
  @CanIgnoreReturnValue
  public int check(Session session) {
    // The views are read first, so that no other read has dealt with expiry for them.
    Map<ViewSource, List<List<String>>> stored =
        Maps.toMap(
            Iterables.filter(views, view -> exists(view, session)), view -> read(view, session));
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
        Statement statement = sqlite.createStatement()) {
      statement.execute("PRAGMA case_sensitive_like = ON");
      copy("l", SmallFamilies.COLLECTIONS, session, statement);
      for (ViewSource family : families) {
        copy(family.name(), family.create(), session, statement);
      }
      for (ViewSource view : stored.keySet()) {
        statement.execute(view.create().sqlite());
        assertEquals(
            HashMultiset.create(read(view, statement)),
            HashMultiset.create(requireNonNull(stored.get(view))),
            view.create().ours());
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return stored.values().stream().mapToInt(List::size).sum();
  }

  /** Checks that the planner, which has the views to read, gives each what it holds. */
  public void checkSelects(Session session) {
    for (ViewSource view : Iterables.filter(views, each -> exists(each, session))) {
      view.select()
          .ifPresent(
              select ->
                  assertEquals(
                      HashMultiset.create(read(view, session)),
                      HashMultiset.create(read(view, select + " ALLOW FILTERING", session)),
                      select));
    }
  }

  private static boolean exists(ViewSource view, Session session) {
    return session.scope().schema().lookUp(null, Name.of(view.name()), null).isPresent();
  }

  private static void copy(String family, Text create, Session session, Statement sqlite)
      throws SQLException {
    sqlite.execute(create.sqlite());
    List<String> records =
        Lists.transform(
            session.query("SELECT * FROM " + family).toList(),
            record -> "(" + literalsOf(record.toList()) + ")");
    if (!records.isEmpty()) {
      sqlite.execute("INSERT INTO " + family + " VALUES " + String.join(", ", records));
    }
  }

  private static String literalsOf(Collection<?> values) {
    return values.stream()
        .map(
            value ->
                value instanceof Collection<?> elements
                    ? "json_array(" + literalsOf(elements) + ")"
                    : Values.toLiteral(value))
        .collect(joining(", "));
  }

  private static List<List<String>> read(ViewSource view, Session session) {
    return read(view, "SELECT * FROM " + view.name(), session);
  }

  /** A view may show its fields in another order than its SELECT, but shows no others. */
  private static List<List<String>> read(ViewSource view, String select, Session session) {
    try (Rows rows = session.query(select)) {
      List<String> shown = rows.headings();
      assertEquals(Set.copyOf(view.fieldNames()), Set.copyOf(shown), view.create().ours());
      return rows.toList().stream()
          .map(
              row ->
                  normal(
                      view,
                      Lists.transform(
                          view.fieldNames(), name -> row.toList().get(shown.indexOf(name)))))
          .toList();
    }
  }

  private static List<List<String>> read(ViewSource view, Statement sqlite) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (ResultSet results = sqlite.executeQuery("SELECT * FROM " + view.name())) {
      while (results.next()) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 1; i <= view.fields().size(); i++) {
          values.add(results.getObject(i));
        }
        rows.add(normal(view, values));
      }
    }
    return rows;
  }

  /** Which spelling stands for a collated value is free here; {@code verify} holds that to one. */
  private static List<String> normal(ViewSource view, List<@Nullable Object> values) {
    return IntStream.range(0, values.size())
        .mapToObj(
            i ->
                Answer.normal(
                    values.get(i), view.fields().get(i).domain() == Attribute.Domain.COLLATED))
        .toList();
  }
}
