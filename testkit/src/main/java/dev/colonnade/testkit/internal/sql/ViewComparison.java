package dev.colonnade.testkit.internal.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.query.Session;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Random views, up to three deep, over three small families; random writes to those; and the check
 * that each view has what SQLite makes of the families' records.
 *
 * <p>The fields have few values, so that groups often empty and fill again, lose their extreme, and
 * gain and lose their parents. {@code p} refers to itself, so one statement changes parents and
 * children. It needs SQLite's JDBC driver on the class path.
 */
public final class ViewComparison {
  private static final int VIEWS = 6;
  private static final int DEEPEST = 3;

  private final List<ViewSource> families =
      List.of(
          ViewSource.family("p", 1, required("id"), values("up", "pd", "px", "pt", "pc")),
          ViewSource.family("q", 1, required("qa", "qb"), values("qp", "qd", "qx", "qt", "qc")),
          ViewSource.family("t", 2, required("k", "n"), values("tp", "td", "tx", "tt", "tc")));

  private final List<ViewSource> views = new ArrayList<>();

  /** Draws the views. */
  public ViewComparison(Random random) {
    List<ViewSource> sources = new ArrayList<>(families);
    while (views.size() < VIEWS) {
      ViewSource view = RandomView.draw("v" + views.size(), sources, new Dice(random));
      views.add(view);
      // A unique view may be refused, so nothing rests on one.
      if (view.depth() < DEEPEST && !view.create().ours().contains("UNIQUE")) {
        sources.add(view);
      }
    }
  }

  private static List<Attribute> required(String... names) {
    return Stream.of(names)
        .map(name -> new Attribute(name, Attribute.Domain.INTEGER, false))
        .toList();
  }

  private static List<Attribute> values(String... names) {
    return Streams.zip(
            Stream.of(names),
            Stream.of(Attribute.Domain.values()),
            (name, domain) -> new Attribute(name, domain, true))
        .toList();
  }

  /** Returns the statements that make the families, and then the views. */
  public List<String> schema() {
    return Stream.concat(families.stream(), views.stream())
        .map(each -> each.create().ours())
        .toList();
  }

  /** Returns a write. For a COPY, it writes {@code file}. */
  public String write(Random random, Path file) throws IOException {
    Dice dice = new Dice(random);
    ViewSource family = dice.pick(families);
    String named =
        family.identity().stream()
            .map(
                each ->
                    each.name()
                        + " IN ("
                        + Wording.list(dice.several(1, 3, () -> each.value(dice).ours()))
                        + ")")
            .collect(joining(" AND "));
    Attribute field =
        dice.pick(family.fields().subList(family.identity().size(), family.fields().size()));
    List<String> records = dice.several(1, dice.oneIn(4) ? 20 : 3, () -> recordOf(family, dice));
    return switch (dice.between(0, 9)) {
      case 0, 1 -> "DELETE FROM " + family.name() + " WHERE " + named;
      case 2, 3, 4 ->
          "UPDATE "
              + family.name()
              + " SET "
              + field.name()
              + " = "
              + valueOf(field, dice)
              + " WHERE "
              + named;
      case 5 -> {
        String header = family.fields().stream().map(Attribute::name).collect(joining(","));
        Files.write(
            file,
            Stream.concat(
                    Stream.of(header),
                    records.stream().map(each -> each.replace("NULL", "").replace('\'', '"')))
                .toList());
        yield "COPY "
            + family.name()
            + " FROM "
            + Values.toLiteral(file.toString())
            + " WITH duplicates = 'last'";
      }
      default ->
          "INSERT INTO "
              + family.name()
              + records.stream().collect(joining("), (", " VALUES (", ")"))
              + (dice.oneIn(3) ? " USING TTL " + dice.between(1, 6) : "");
    };
  }

  private static String recordOf(ViewSource family, Dice dice) {
    return family.fields().stream().map(each -> valueOf(each, dice)).collect(joining(","));
  }

  private static String valueOf(Attribute field, Dice dice) {
    return field.nullable() && dice.oneIn(5) ? "NULL" : field.value(dice).ours();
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
            Iterables.filter(
                views,
                view ->
                    session.scope().schema().lookUp(null, Name.of(view.name()), null).isPresent()),
            view -> read(view, session));
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
        Statement statement = sqlite.createStatement()) {
      statement.execute("PRAGMA case_sensitive_like = ON");
      for (ViewSource family : families) {
        statement.execute(family.create().sqlite());
        for (Tuple record : session.query("SELECT * FROM " + family.name()).toList()) {
          statement.execute(
              "INSERT INTO "
                  + family.name()
                  + " VALUES ("
                  + Wording.list(Lists.transform(record.toList(), Values::toLiteral))
                  + ")");
        }
      }
      for (ViewSource view : stored.keySet()) {
        statement.execute(view.create().sqlite());
        assertEquals(
            HashMultiset.create(read(view, session, statement)),
            HashMultiset.create(requireNonNull(stored.get(view))),
            view.create().ours());
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return stored.values().stream().mapToInt(List::size).sum();
  }

  private static List<List<String>> read(ViewSource view, Session session) {
    return session.query("SELECT * FROM " + view.name()).toList().stream()
        .map(each -> normal(each.toList()))
        .toList();
  }

  private static List<List<String>> read(ViewSource view, Session session, Statement sqlite)
      throws SQLException {
    List<Name> fields =
        session
            .scope()
            .schema()
            .schemaOf(new QualifiedName(Schema.MAIN, Name.of(view.name())))
            .fieldNames();
    List<List<String>> rows = new ArrayList<>();
    try (ResultSet results =
        sqlite.executeQuery("SELECT " + Wording.list(fields) + " FROM " + view.name())) {
      while (results.next()) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 1; i <= fields.size(); i++) {
          values.add(results.getObject(i));
        }
        rows.add(normal(values));
      }
    }
    return rows;
  }

  /** Which spelling stands for a collated value is free here; {@code verify} holds that to one. */
  private static List<String> normal(List<@Nullable Object> values) {
    return values.stream().map(value -> Answer.normal(value, /* isCollated= */ true)).toList();
  }
}
