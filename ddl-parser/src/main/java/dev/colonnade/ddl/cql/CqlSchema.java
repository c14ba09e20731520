package dev.colonnade.ddl.cql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The keyspaces that some statements have built, and which of them bare names mean. */
public final class CqlSchema {
  /** The name of a table, type or index, as it was written. */
  record Written(@Nullable CqlName keyspace, CqlName name) {}

  final Map<CqlName, CqlKeyspace> keyspaces = new LinkedHashMap<>();

  private final CqlName unnamed;
  private CqlName current;

  /** Whether this file has had a USE, after which CREATE KEYSPACE no longer selects. */
  private boolean isChosen;

  private boolean hasDeclared;

  CqlSchema(CqlName unnamed) {
    this.unnamed = unnamed;
    this.current = unnamed;
  }

  /** Returns the tables and views, in the order of their creation within each keyspace. */
  public List<CqlTable> tables() {
    return keyspaces.values().stream()
        .flatMap(keyspace -> keyspace.tables.values().stream())
        .toList();
  }

  /** Returns a table or view as it is now. */
  public Optional<CqlTable> find(CqlName keyspace, CqlName table) {
    return Optional.ofNullable(keyspaces.get(keyspace)).map(home -> home.tables.get(table));
  }

  /**
   * Returns one keyspace of this schema, or else what its bare names make, under the name {@code
   * renamed}.
   *
   * @throws InvalidInputException if it has only other keyspaces
   */
  public CqlSchema within(String keyspace, String renamed) {
    CqlName name = CqlName.of(keyspace, unnamed.place());
    CqlKeyspace found = keyspaces.getOrDefault(name, keyspaces.get(unnamed));
    if (found == null && !keyspaces.isEmpty()) {
      throw new InvalidInputException(
          "the files have no keyspace " + name.cited(),
          "end the cluster's address with one of theirs: "
              + Wording.visible(Wording.list(keyspaces.keySet())));
    }
    CqlSchema part = new CqlSchema(unnamed);
    if (found != null) {
      CqlName other = CqlName.of(renamed, name.place());
      part.keyspaces.put(other, found.named(other));
    }
    return part;
  }

  /** Returns the keyspace in which a bare name is created. */
  public CqlName current() {
    return current;
  }

  /** Has bare names created in a keyspace, until a statement selects another. */
  public void suggest(CqlName keyspace) {
    current = isChosen ? current : keyspace;
  }

  void use(CqlName keyspace) {
    current = keyspace;
    isChosen = true;
  }

  void endFile() {
    isChosen = false;
  }

  CqlKeyspace declare(CqlName name) {
    CqlKeyspace keyspace = keyspaces.computeIfAbsent(name, CqlKeyspace::new);
    keyspace.isDeclared = true;
    hasDeclared = true;
    return keyspace;
  }

  /** Returns whether there was such a keyspace. */
  boolean drop(CqlName name) {
    if (current.equals(name)) {
      current = unnamed;
      isChosen = false;
    }
    return keyspaces.remove(name) != null;
  }

  /**
   * Files that create no keyspace are run on one that is there; but those that create any, create
   * all.
   */
  boolean isMissing(CqlName keyspace) {
    return hasDeclared
        && !keyspaces.containsKey(keyspace)
        && !keyspace.equals(current)
        && !isSystem(keyspace);
  }

  /** Returns the keyspace in which something is to be created. */
  CqlKeyspace open(CqlName name, Objections objections) {
    if (isMissing(name)) {
      objections.raise(
          name.place(),
          "no keyspace is named " + name.cited(),
          Refusal.suggest(name, keyspaces.keySet()));
    }
    return keyspaces.computeIfAbsent(name, CqlKeyspace::new);
  }

  CqlKeyspace open(Written written, Objections objections) {
    CqlKeyspace keyspace = open(requireNonNullElse(written.keyspace(), current), objections);
    keyspace.isAnonymous |=
        written.keyspace() == null && !isChosen && !keyspace.isDeclared && current.equals(unnamed);
    return keyspace;
  }

  /** Returns a keyspace, which is empty if it is not known. */
  CqlKeyspace peek(CqlName name) {
    CqlKeyspace known = keyspaces.get(name);
    return known != null ? known : new CqlKeyspace(name);
  }

  /**
   * Returns the keyspace in which to look for something. A program or a migration tool connects to
   * a keyspace that its statements do not name, so without a USE any one that has it will do.
   */
  CqlKeyspace homeOf(Written written, Predicate<CqlKeyspace> hasIt) {
    CqlKeyspace named = peek(requireNonNullElse(written.keyspace(), current));
    if (written.keyspace() != null || isChosen || hasIt.test(named)) {
      return named;
    }
    List<CqlKeyspace> homes = keyspaces.values().stream().filter(hasIt).toList();
    return homes.size() == 1 ? homes.get(0) : named;
  }

  Optional<CqlTable> find(Written written) {
    return Optional.ofNullable(
        homeOf(written, each -> each.tables.containsKey(written.name()))
            .tables
            .get(written.name()));
  }

  /** Returns the table or view that a statement names, or refuses the statement. */
  CqlTable table(Written written) {
    return find(written).orElseThrow(() -> noTable(written));
  }

  private Refusal noTable(Written written) {
    CqlKeyspace home = homeOf(written, unused -> false);
    CqlName name = written.name();
    if (isSystem(home.name)) {
      return Refusal.notJudged(name.place(), "it is about Cassandra's own tables");
    }
    boolean isElsewhere = home.tables.isEmpty() && !tables().isEmpty();
    return Refusal.invalid(
            name.place(),
            "no table is named "
                + name.cited()
                + (written.keyspace() == null ? "" : " in the keyspace " + home.name.cited()),
            isElsewhere
                ? Wording.visible(
                    Wording.suggest(
                        name.stored(), Lists.transform(tables(), CqlTable::qualifiedName)))
                : home.tables.isEmpty()
                    ? "give the file that creates it too"
                    : Refusal.suggest(name, home.tables.keySet()))
        .with(new Effect.NoTable(name));
  }

  static boolean isSystem(CqlName keyspace) {
    return keyspace
        .stored()
        .matches("system(_(auth|schema|distributed|traces|views|virtual_schema))?");
  }
}
