package dev.colonnade.query;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.ParsedStatement;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.catalog.ProgramSchema;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement that is bound and planned once, and again whenever the schema has changed. Its names
 * mean what they do in the keyspace that was in use when it was prepared. Thread-safe.
 *
 * <pre>{@code
 * Prepared friends = session.prepare("SELECT player, score FROM scores WHERE game = :game AND player IN :players");
 * List<Score> theirs = friends.query(Map.of("game", "caves", "players", names)).as(Score.class).toList();
 * }</pre>
 *
 * <p>A statement takes a value for each {@code ?}. One with {@code :name} parameters takes a single
 * map of them, or else their values in the order in which the names first appear.
 */
public final class Prepared {
  private record Planned(ProgramSchema catalog, Action action) {}

  private final Session session;
  private final ParsedStatement parsed;
  private final Scope names;
  private volatile @Nullable Planned planned;

  Prepared(Session session, ParsedStatement parsed, Scope names) {
    this.session = session;
    this.parsed = parsed;
    this.names = names;
  }

  /** Runs a SELECT or an EXECUTE. The caller reads the results to the end, or closes them. */
  public Rows query(@Nullable Object... parameters) {
    return (Rows)
        session.rollingBackOnError(
            () -> {
              if (!givesRows()) {
                throw statement()
                    .place()
                    .error("this statement is not a query", "run it with execute");
              }
              return session.perform(this, valuesOf(parameters));
            });
  }

  /** Runs a statement of any kind. */
  @CanIgnoreReturnValue
  public Result execute(@Nullable Object... parameters) {
    return session.rollingBackOnError(() -> session.perform(this, valuesOf(parameters)));
  }

  /** Returns how many values it takes. */
  public int parameterCount() {
    return parsed.parameters();
  }

  /** Returns whether it only reads, so that its result is {@link Rows} or {@link Result.Text}. */
  public boolean isReadOnly() {
    return givesRows()
        || statement() instanceof Statement.Explain
        || statement() instanceof Statement.Describe;
  }

  /** Returns whether it writes records, or changes the schema. */
  public boolean changesStore() {
    Statement statement = statement();
    return statement instanceof SchemaStatement
        ? !(statement instanceof SchemaStatement.Use)
        : statement instanceof Statement.Write
            || statement instanceof Statement.Copy
            || (statement instanceof Statement.Execute && !givesRows());
  }

  private boolean givesRows() {
    return statement() instanceof Select
        || (statement() instanceof Statement.Execute && session.actionOf(this).givesRows());
  }

  Statement statement() {
    return parsed.statement();
  }

  Scope names() {
    return names;
  }

  @CanIgnoreReturnValue
  Action actionFor(ProgramSchema catalog, FileAccess files) {
    Planned known = planned;
    if (known == null || known.catalog() != catalog) {
      known =
          new Planned(catalog, new Actions(catalog, names.over(catalog), files).of(statement()));
      planned = known;
    }
    return known.action();
  }

  private List<@Nullable Object> valuesOf(@Nullable Object[] given) {
    if (!parsed.names().isEmpty() && given.length == 1 && given[0] instanceof Map<?, ?> byName) {
      return valuesOf(byName);
    }
    // The parameters of a named query are given when it runs, and EXPLAIN can do without.
    boolean deferred =
        given.length == 0
            && (statement() instanceof SchemaStatement || statement() instanceof Statement.Explain);
    if (parsed.parameters() != given.length && !deferred) {
      throw statement()
          .place()
          .error(
              "the statement has "
                  + Wording.count(parsed.parameters(), "parameter")
                  + ", but was given "
                  + given.length,
              parsed.names().isEmpty()
                  ? "give one value for each ?"
                  : "give a Map of " + Wording.list(parsed.names()));
    }
    return Arrays.asList(given.clone());
  }

  private List<@Nullable Object> valuesOf(Map<?, ?> given) {
    Place place = statement().place();
    Map<Name, @Nullable Object> values = new HashMap<>();
    given.forEach(
        (key, value) -> {
          Name name = place.check(() -> Name.of(String.valueOf(key)));
          if (!parsed.names().contains(name) || values.containsKey(name)) {
            throw place.error(
                values.containsKey(name)
                    ? ":" + name + " was given twice"
                    : "the statement has no parameter :" + name,
                Wording.suggest(name.toString(), parsed.names()));
          }
          values.put(name, value);
        });
    List<@Nullable Object> ordered = new ArrayList<>();
    for (Name name : parsed.names()) {
      if (!values.containsKey(name)) {
        throw place.error(":" + name + " was given no value", "put it in the map");
      }
      ordered.add(values.get(name));
    }
    return ordered;
  }
}
