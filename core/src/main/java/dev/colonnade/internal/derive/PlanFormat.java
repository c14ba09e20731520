package dev.colonnade.internal.derive;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.schema.Computation;
import java.util.Iterator;

/**
 * The stored form of a {@link ViewTree}: each node's kind, then its inputs, then its own parts, as
 * one row.
 */
final class PlanFormat {
  private PlanFormat() {}

  static Bytes encode(Rel.Project tree) {
    ExprFormat.Writer out = new ExprFormat.Writer();
    write(tree, out);
    return Bytes.copyOf(RowCodec.encode(out.values));
  }

  private static void write(Rel node, ExprFormat.Writer out) {
    if (node instanceof Rel.Filter filter) {
      start("filter", node, out);
      out.exprs(filter.conditions());
    } else if (node instanceof Rel.Project project) {
      start("project", node, out);
      out.add((long) project.first());
      out.exprs(project.values());
    } else if (node instanceof Rel.Group group) {
      start("group", node, out);
      out.exprs(group.keys());
      out.list(group.aggregates(), out::aggregate);
    } else if (node instanceof Rel.Join join) {
      start(join.kind() == JoinKind.LEFT ? "left join" : "join", node, out);
      out.exprs(join.conditions());
    } else {
      checkArgument(node instanceof Rel.Scan, "no view keeps %s", node);
      out.add("scan");
    }
  }

  private static void start(String kind, Rel node, ExprFormat.Writer out) {
    out.add(kind);
    node.inputs().forEach(input -> write(input, out));
  }

  /** Other bytes than those of a plan end in some runtime exception. */
  static Rel.Project decode(Computation computation) {
    return (Rel.Project)
        read(
            new ExprFormat.Reader(RowCodec.decodeAll(computation.plan().toByteArray()).iterator()),
            ViewTree.itemsOf(computation.sources()).iterator());
  }

  private static Rel read(ExprFormat.Reader in, Iterator<FromItem> items) {
    String kind = in.text();
    return switch (kind) {
      case "scan" -> new Rel.Scan(items.next());
      case "filter" -> new Rel.Filter(read(in, items), in.exprs());
      case "project" -> new Rel.Project(read(in, items), in.number(), in.exprs());
      case "group" -> new Rel.Group(read(in, items), in.exprs(), in.list(in::aggregate));
      case "join" -> new Rel.Join(JoinKind.INNER, read(in, items), read(in, items), in.exprs());
      case "left join" -> new Rel.Join(JoinKind.LEFT, read(in, items), read(in, items), in.exprs());
      default -> throw new IllegalArgumentException("no node is a " + kind);
    };
  }
}
