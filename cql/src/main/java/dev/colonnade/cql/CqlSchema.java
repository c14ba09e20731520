package dev.colonnade.cql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The keyspaces that some statements have built, and which of them bare names mean. */
public final class CqlSchema {

  final Map<CqlName, CqlKeyspace> keyspaces = new LinkedHashMap<>();

  /** In the order in which they came. */
  final List<UnparsedStatements.Verbatim> verbatim = new ArrayList<>();

  /** Where a refused CREATE TABLE names each table, to explain why the table is missing. */
  private final Map<CqlName, Place> refusedTables = new HashMap<>();

  /** The keyspaces that a placeholder names, each of which may be any other. */
  private final Set<CqlName> standIns = new HashSet<>();

  private final CqlName unnamed;
  private CqlName current;

  /** Whether this file has had a USE, after which CREATE KEYSPACE no longer selects. */
  private boolean hasUse;

  private boolean hasDeclared;

  /** Bare names are in {@code keyspace}, until a statement chooses another. */
  CqlSchema(String keyspace) {
    this.unnamed = CqlName.of(keyspace, new Place(Source.of("keyspace", keyspace), 0, 0));
    this.current = unnamed;
  }

  /** Returns a schema that judges as this one does, and that can be changed apart from it. */
  CqlSchema copy() {
    CqlSchema copy = new CqlSchema(unnamed.stored());
    keyspaces.forEach((name, keyspace) -> copy.keyspaces.put(name, keyspace.named(name)));
    copy.standIns.addAll(standIns);
    copy.current = current;
    copy.hasUse = hasUse;
    copy.hasDeclared = hasDeclared;
    return copy;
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
    CqlSchema part = new CqlSchema(unnamed.stored());
    if (found != null) {
      CqlName other = CqlName.of(renamed, name.place());
      part.keyspaces.put(other, found.named(other));
    }
    return part;
  }

  /** If this names no keyspace and another schema has just one, returns this in that keyspace. */
  CqlSchema inKeyspaceOf(CqlSchema other) {
    if (keyspaces.size() != 1 || !peek(unnamed).isAnonymous || other.keyspaces.size() != 1) {
      return this;
    }
    CqlKeyspace theirs = Iterables.getOnlyElement(other.keyspaces.values());
    return theirs.isAnonymous ? this : within(unnamed.stored(), theirs.name.stored());
  }

  /** Returns the keyspace in which a bare name is created. */
  public CqlName current() {
    return current;
  }

  /** Makes a keyspace the current one, unless this file has had a USE. */
  public void suggest(CqlName keyspace) {
    current = hasUse ? current : keyspace;
  }

  void use(CqlName keyspace) {
    current = keyspace;
    hasUse = true;
  }

  void endFile() {
    hasUse = false;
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
      hasUse = false;
    }
    verbatim.removeIf(each -> name.equals(each.keyspace()));
    return keyspaces.remove(name) != null;
  }

  /** Its grants and triggers go with it, as they do on a server. */
  void drop(CqlTable table) {
    verbatim.removeIf(
        each -> table.keyspace().equals(each.keyspace()) && table.name().equals(each.table()));
    peek(table.keyspace()).tables.remove(table.name());
  }

  void addStandIn(CqlName keyspace) {
    standIns.add(keyspace);
  }

  void noteRefusedTable(CqlName name) {
    refusedTables.put(name, name.place());
  }

  /** A keyspace that no file creates is taken to exist, unless the files create some other one. */
  boolean isMissing(CqlName keyspace) {
    return hasDeclared
        && standIns.isEmpty()
        && !keyspaces.containsKey(keyspace)
        && !keyspace.equals(current)
        && !isSystem(keyspace);
  }

  /** Returns the keyspace in which something is to be created. */
  CqlKeyspace open(CqlName name, ErrorCollector errors) {
    if (isMissing(name)) {
      errors.raise(
          Refusal.unknownName(name, "no keyspace is named " + name.cited(), keyspaces.keySet()));
    }
    return keyspaces.computeIfAbsent(name, CqlKeyspace::new);
  }

  CqlKeyspace open(CqlReference written, ErrorCollector errors) {
    CqlKeyspace keyspace = open(requireNonNullElse(written.keyspace(), current), errors);
    keyspace.isAnonymous |=
        written.keyspace() == null && !hasUse && !keyspace.isDeclared && current.equals(unnamed);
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
  CqlKeyspace homeOf(CqlReference written, Predicate<CqlKeyspace> hasIt) {
    CqlKeyspace named = peek(requireNonNullElse(written.keyspace(), current));
    if (hasIt.test(named)) {
      return named;
    }
    boolean mayBeAny = (written.keyspace() == null && !hasUse) || standIns.contains(named.name);
    List<CqlKeyspace> homes =
        keyspaces.values().stream()
            .filter(each -> mayBeAny || standIns.contains(each.name))
            .filter(hasIt)
            .toList();
    return homes.size() == 1 ? homes.get(0) : named;
  }

  Optional<CqlTable> find(CqlReference written) {
    return Optional.ofNullable(
        homeOf(written, each -> each.tables.containsKey(written.name()))
            .tables
            .get(written.name()));
  }

  /** Returns the table or view that a statement names, or refuses the statement. */
  CqlTable table(CqlReference written) {
    return find(written).orElseThrow(() -> noTable(written));
  }

  private Refusal noTable(CqlReference written) {
    CqlKeyspace home = homeOf(written, unused -> false);
    CqlName name = written.name();
    if (isSystem(home.name)) {
      return Refusal.notJudged(name.place(), "it is about Cassandra's own tables");
    } else if (OtherServers.hasTable(home.name, name)) {
      return Refusal.notJudged(name.place(), "it is about a table that another server makes");
    }
    String problem =
        "no table is named "
            + name.cited()
            + (written.keyspace() == null ? "" : " in the keyspace " + home.name.cited());
    Refusal refusal;
    if (refusedTables.containsKey(name)) {
      refusal =
          Refusal.invalid(
              name.place(),
              problem,
              "first correct its CREATE TABLE, at " + refusedTables.get(name));
    } else if (!home.tables.isEmpty()) {
      refusal = Refusal.unknownName(name, problem, home.tables.keySet());
    } else if (tables().isEmpty()) {
      refusal = Refusal.invalid(name.place(), problem, "give the file that creates it too");
    } else {
      refusal =
          Refusal.invalid(
              name.place(),
              problem,
              Wording.suggest(name.stored(), Lists.transform(tables(), CqlTable::qualifiedName)));
    }
    return refusal.with(new Effect.NoTable(name));
  }

  static boolean isSystem(CqlName keyspace) {
    return keyspace
        .stored()
        .matches("system(_(auth|schema|distributed|traces|views|virtual_schema))?");
  }
}
