package dev.colonnade.ddl.dialect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schema that the files have built so far, as Cassandra would hold it. */
final class MergedSchema {
  /** A keyspace of the files. Each life of a name, from CREATE to DROP, is one of these. */
  private static final class Keyspace {
    final Identifier name;
    final Map<Name, ForeignDefinition> members = new HashMap<>();
    boolean dropped;

    Keyspace(Identifier name) {
      this.name = name;
    }
  }

  /** A statement that cannot be made until all is read. It gives null if it has been dropped. */
  private record Pending(Place place, Supplier<@Nullable Statement> statement) {}

  /** The families and views that are not declared in CQL, in whatever keyspace. */
  private final Set<Name> elsewhere = new HashSet<>();

  private final Approximations approximations;
  private final Map<Name, Keyspace> keyspaces = new LinkedHashMap<>();
  private final List<Pending> script = new ArrayList<>();
  private final Set<ForeignDefinition> dropped = Sets.newIdentityHashSet();

  /** The keyspace of bare names, which carries over from file to file. */
  private @Nullable Identifier current;

  /** Whether this file has had a USE, after which CREATE KEYSPACE no longer selects. */
  private boolean used;

  /** Whether the statements so far may leave a store with another keyspace selected. */
  private boolean strayed;

  MergedSchema(Approximations approximations) {
    this.approximations = approximations;
  }

  /** Adds a statement of our own language, which is passed on as it is. */
  void addNative(Statement statement) {
    script.add(new Pending(statement.place(), () -> statement));
    if (statement instanceof SchemaStatement.CreateKeyspace create) {
      current = create.name();
    } else if (statement instanceof SchemaStatement.Use use) {
      current = use.keyspace();
    } else if (statement instanceof SchemaStatement.CreateFamily create) {
      elsewhere.add(create.name().name());
    } else if (statement instanceof SchemaStatement.CreateView create) {
      elsewhere.add(create.name().name());
    } else if (statement instanceof SchemaStatement.CreateComputedView create) {
      elsewhere.add(create.name().name());
    } else if (statement instanceof SchemaStatement.DropKeyspace drop) {
      forget(drop.name().name());
    } else if (statement instanceof SchemaStatement.Drop drop) {
      Keyspace home = homeOf(drop.name());
      if (home != null) {
        home.members.remove(drop.name().name());
      }
    }
  }

  /** Leaves a file of our own language that comes next in the keyspace where this one ended. */
  void endFile() {
    Identifier name = current;
    if (strayed && name != null && !name.name().equals(Schema.SYSTEM)) {
      Keyspace keyspace = keyspace(name);
      script.add(
          new Pending(
              name.place(),
              () -> keyspace.dropped ? null : new SchemaStatement.Use(name, name.place())));
    }
    used = false;
    strayed = false;
  }

  void createKeyspace(Identifier name) {
    keyspace(name);
    current = used ? current : name;
    strayed = true;
  }

  void use(Identifier name) {
    if (!name.name().equals(Schema.SYSTEM)) {
      keyspace(name);
    }
    current = name;
    used = true;
    strayed = true;
  }

  void dropKeyspace(Identifier name) {
    Keyspace keyspace = forget(name.name());
    if (keyspace == null) {
      nothingToDrop(name.place(), name.name());
    } else {
      keyspace.dropped = true;
      dropped.addAll(keyspace.members.values());
    }
  }

  @CanIgnoreReturnValue
  private @Nullable Keyspace forget(Name keyspace) {
    if (current != null && current.name().equals(keyspace)) {
      current = null;
      used = false;
    }
    return keyspaces.remove(keyspace);
  }

  /** Returns a keyspace, which is created if this is the first that is heard of it. */
  @CanIgnoreReturnValue
  private Keyspace keyspace(Identifier name) {
    Keyspace known = keyspaces.get(name.name());
    if (known != null) {
      return known;
    }
    Keyspace made = new Keyspace(name);
    keyspaces.put(name.name(), made);
    if (!name.name().equals(Schema.MAIN)) {
      script.add(
          new Pending(
              name.place(),
              () -> made.dropped ? null : new SchemaStatement.CreateKeyspace(name, name.place())));
      strayed = true;
    }
    return made;
  }

  /**
   * Adds a table, view or family, unless one of its name is there already.
   *
   * @return whether it was added
   * @throws ScriptException if the one that is there differs, and {@code ifNotExists} is false
   */
  @CanIgnoreReturnValue
  boolean create(ForeignDefinition definition, boolean ifNotExists) {
    Reference written = definition.name();
    if (!(definition instanceof CqlDefinition)) {
      elsewhere.add(written.name());
    }
    Keyspace keyspace = keyspace(new Identifier(keyspaceOf(written), written.place()));
    QualifiedName name = new QualifiedName(keyspace.name.name(), written.name());
    ForeignDefinition existing = keyspace.members.putIfAbsent(written.name(), definition);
    if (existing == null) {
      script.add(
          new Pending(
              written.place(),
              () -> dropped.contains(definition) ? null : definition.create(name, approximations)));
    } else if (!definitionOf(existing, name).equals(definitionOf(definition, name))) {
      if (!ifNotExists) {
        throw written
            .place()
            .error(
                "'" + written.name() + "' is declared differently at " + existing.name().place(),
                "keep one of the two, or drop the first before the second");
      }
      approximations.add(
          written.place(),
          "'" + written.name() + "' exists, so this other form of it is passed over");
    }
    return existing == null;
  }

  private static Definition definitionOf(ForeignDefinition definition, QualifiedName name) {
    SchemaStatement statement = definition.create(name, new Approximations());
    return statement instanceof SchemaStatement.CreateView create
        ? create.view()
        : ((SchemaStatement.CreateFamily) statement).family();
  }

  /** Returns what a name refers to, if the files have declared it in another dialect. */
  private @Nullable ForeignDefinition find(Reference name) {
    Keyspace home = homeOf(name);
    return home == null ? null : home.members.get(name.name());
  }

  /**
   * As {@link #find}, for a statement that needs one kind; lists it as passed over if there is
   * none.
   */
  <T extends ForeignDefinition> @Nullable T findFor(
      String statement, Class<T> kind, Reference name) {
    ForeignDefinition found = find(name);
    if (kind.isInstance(found)) {
      return kind.cast(found);
    }
    approximations.add(
        name.place(),
        "passed over "
            + statement
            + ": no earlier statement in this dialect creates '"
            + name.name()
            + "'");
    return null;
  }

  boolean hasCqlTable(QualifiedName name) {
    Keyspace home = keyspaces.get(name.keyspace());
    return home != null && home.members.get(name.name()) instanceof CqlDefinition;
  }

  boolean isDeclaredElsewhere(Name table) {
    return elsewhere.contains(table);
  }

  @Nullable Identifier current() {
    return current;
  }

  private Name keyspaceOf(Reference name) {
    return requireNonNullElse(name.keyspace(), current != null ? current.name() : Schema.MAIN);
  }

  /** Migrations are run with a keyspace that they do not name, so with no USE any one will do. */
  private @Nullable Keyspace homeOf(Reference name) {
    Keyspace named = keyspaces.get(keyspaceOf(name));
    if (name.keyspace() != null
        || used
        || (named != null && named.members.containsKey(name.name()))) {
      return named;
    }
    List<Keyspace> homes =
        keyspaces.values().stream().filter(each -> each.members.containsKey(name.name())).toList();
    return homes.size() == 1 ? homes.get(0) : named;
  }

  void drop(Reference name) {
    Keyspace home = homeOf(name);
    ForeignDefinition definition = home == null ? null : home.members.remove(name.name());
    if (definition == null) {
      nothingToDrop(name.place(), name.name());
      return;
    }
    dropped.add(definition);
  }

  void nothingToDrop(Place place, Name name) {
    approximations.add(
        place,
        "passed over DROP: no earlier statement in this dialect creates '"
            + name
            + "', and a store keeps what it has");
  }

  /** Adds a SELECT, which is made once its table has its final form, and may come to nothing. */
  void select(ForeignDefinition from, Place place, Supplier<@Nullable Statement> select) {
    script.add(new Pending(place, () -> dropped.contains(from) ? null : select.get()));
  }

  /** Returns the statements of all the files. Call it once, when they have been read. */
  List<Statement> statements(Faults faults) {
    return script.stream()
        .flatMap(pending -> Stream.ofNullable(faults.attempt(pending.place(), pending.statement())))
        .toList();
  }
}
