package dev.colonnade.internal.stage;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Name;

/** The stored form of {@link Stages}: a word, then the parts of each record in turn, as one row. */
final class PlanFormat {
  private PlanFormat() {}

  static Bytes encode(Stages plan) {
    ExprFormat.Writer out = new ExprFormat.Writer();
    out.add("stages");
    out.list(plan.tables(), each -> write(each, out));
    out.list(plan.stages(), each -> write(each, out));
    return Bytes.copyOf(RowCodec.encode(out.values));
  }

  static Stages decode(Bytes plan) {
    ExprFormat.Reader in = new ExprFormat.Reader(RowCodec.decodeAll(plan.toByteArray()).iterator());
    checkArgument(in.text().equals("stages"), "no plan starts so");
    return new Stages(in.list(() -> target(in)), in.list(() -> stage(in)));
  }

  private static void write(Stages.Target table, ExprFormat.Writer out) {
    out.add(table.purpose());
    out.list(
        table.identity(),
        field -> {
          out.add(field.name().toString());
          out.type(field.type());
          out.add(field.direction().name());
        });
    out.add((long) table.keySize());
  }

  private static Stages.Target target(ExprFormat.Reader in) {
    return new Stages.Target(
        in.text(),
        in.list(() -> new KeyField(Name.of(in.text()), in.type(), Direction.valueOf(in.text()))),
        in.number());
  }

  private static void write(Stage stage, ExprFormat.Writer out) {
    out.list(stage.inputs(), each -> write(each, out));
    out.exprs(stage.values());
    out.add((long) stage.driven());
    GroupPlan groups = stage.groups();
    out.add(groups != null);
    if (groups != null) {
      out.add((long) groups.shared());
      out.list(groups.aggregates(), out::aggregate);
      out.exprs(groups.having());
      out.exprs(groups.fields());
      out.add(groups.isTotal());
    }
    out.add((long) stage.target());
  }

  private static Stage stage(ExprFormat.Reader in) {
    return new Stage(
        in.list(() -> input(in)),
        in.exprs(),
        in.number(),
        in.flag()
            ? new GroupPlan(in.number(), in.list(in::aggregate), in.exprs(), in.exprs(), in.flag())
            : null,
        in.number());
  }

  private static void write(Stage.Input input, ExprFormat.Writer out) {
    if (input.feed() instanceof Stage.FromSource source) {
      out.add("source", (long) source.number());
    } else if (input.feed() instanceof Stage.FromTable table) {
      out.add("table", (long) table.number());
    } else {
      out.add("elements");
      out.expr(((Stage.FromElements) input.feed()).collection());
    }
    out.add((long) input.offset(), (long) input.marker(), input.kind().name(), input.fans());
    out.exprs(input.on());
    out.exprs(input.filters());
    Stage.Link link = input.link();
    out.add(link != null);
    if (link != null) {
      write(link.matches(), out);
      out.add((long) link.child());
      write(link.referrers(), out);
    }
  }

  private static Stage.Input input(ExprFormat.Reader in) {
    String feed = in.text();
    return new Stage.Input(
        switch (feed) {
          case "source" -> new Stage.FromSource(in.number());
          case "table" -> new Stage.FromTable(in.number());
          case "elements" -> new Stage.FromElements(in.expr());
          default -> throw new IllegalArgumentException("no input is a " + feed);
        },
        in.number(),
        in.number(),
        JoinKind.valueOf(in.text()),
        in.flag(),
        in.exprs(),
        in.exprs(),
        in.flag() ? new Stage.Link(search(in), in.number(), search(in)) : null);
  }

  private static void write(Stage.Search search, ExprFormat.Writer out) {
    out.exprs(search.sought());
    out.exprs(search.given());
    out.list(search.orders(), order -> out.type(order.type()));
    out.add(search.isIndexed());
    out.exprs(search.filters());
  }

  private static Stage.Search search(ExprFormat.Reader in) {
    return new Stage.Search(
        in.exprs(), in.exprs(), in.list(() -> new ValueOrder(in.type())), in.flag(), in.exprs());
  }
}
