package dev.colonnade.query.physical;

import static java.util.Objects.requireNonNull;

import dev.colonnade.internal.catalog.ProgramSchema;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Workspace;
import dev.colonnade.internal.read.RecordReader;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the nodes of one run share: the moment that they read, and what they keep between uses. Not
 * thread-safe.
 */
public final class Execution {
  private final Tables tables;
  private final RecordReader reader;
  private final Workspace workspace;
  private final @Nullable List<Fields> head;
  private @Nullable Map<PlanNode, Object> kept;

  /** How one catalog lays out what a plan reads. Immutable. */
  public static final class Tables {
    private final ProgramSchema catalog;
    private final IdentityHashMap<ReadNode, Scan> scans = new IdentityHashMap<>();
    private final Set<Layout> layouts = new LinkedHashSet<>();

    /** Looks up the tables of a plan. */
    public Tables(PlanNode plan, ProgramSchema catalog) {
      this.catalog = catalog;
      for (PlanNode node : plan.nodes().toList()) {
        if (node instanceof ReadNode read) {
          scans.put(read, new Scan(read, catalog));
          layouts.add(catalog.layout(read.table().name()));
        } else if (node instanceof LookupNode lookup) {
          layouts.add(catalog.layout(lookup.lookup().table().name()));
        }
      }
    }

    /** Returns a layout of each family and view that the nodes read. */
    public Stream<Layout> layouts() {
      return layouts.stream();
    }

    Scan scanOf(ReadNode read) {
      return requireNonNull(scans.get(read));
    }
  }

  /** {@code head} is what the plan's {@link Head} has fetched, if it has. */
  public Execution(
      Tables tables, RecordReader reader, Workspace workspace, @Nullable List<Fields> head) {
    this.tables = tables;
    this.reader = reader;
    this.workspace = workspace;
    this.head = head;
  }

  ProgramSchema catalog() {
    return tables.catalog;
  }

  Scan scanOf(ReadNode read) {
    return tables.scanOf(read);
  }

  RecordReader reader() {
    return reader;
  }

  /** Returns the workspace that lasts as long as the run. */
  Workspace workspace() {
    return workspace;
  }

  @Nullable List<Fields> head() {
    return head;
  }

  /** Returns what a node keeps for the whole run, which is made at its first use. */
  <T> T keptBy(PlanNode node, Class<T> type, Supplier<T> make) {
    kept = kept != null ? kept : new IdentityHashMap<>();
    Object known = kept.get(node);
    if (known == null) {
      known = make.get();
      kept.put(node, known);
    }
    return type.cast(known);
  }
}
