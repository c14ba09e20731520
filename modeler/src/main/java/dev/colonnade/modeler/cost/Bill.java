package dev.colonnade.modeler.cost;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.NamedWrite;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a model's workload costs on its schema.
 *
 * @param statements the queries, the named writes, and the writes that a rate of RECORDS implies
 * @param bytes by family and view; NaN where too little is known
 */
public record Bill(List<Line> statements, Map<QualifiedName, Double> bytes) {
  /**
   * One statement.
   *
   * @param callsPerSecond NaN unless an EXPECT says
   * @param written the family that it writes to, or null
   */
  public record Line(
      String name, double callsPerSecond, @Nullable QualifiedName written, Work work) {}

  /** What the busiest row of a family or view takes each second. */
  public record Load(QualifiedName table, Cost perSecond, String busiestStatement) {
    /** Returns it in words. */
    public String describe() {
      List<String> parts = new ArrayList<>();
      Streams.forEachPair(
          Stream.of(perSecond.partitionsRead(), perSecond.recordsWritten(), perSecond.commits()),
          Stream.of("read", "write", "commit"),
          (count, noun) -> {
            if (count >= 0.5) {
              parts.add(Wording.count(Math.round(count), noun));
            }
          });
      return Wording.list(parts) + " a second";
    }
  }

  /** Prices what can run: a statement on entities, or one that nothing serves, has no line. */
  public static Bill of(BoundModel model, Statistics statistics) {
    Schema schema = model.schema();
    List<Line> lines = new ArrayList<>();
    for (Query query : model.queries()) {
      if (!query.isOnEntity()
          && model.parsed().dialects().get(query.statement().place().source()) == Dialect.DDL
          && Planner.plan(query.select().withFiltering(true), new Scope(schema, null))
              instanceof Plan.Ready filtering) {
        Plan.Ready plan =
            Planner.plan(filtering.query(), schema, /* filters= */ false)
                    instanceof Plan.Ready served
                ? served
                : filtering;
        lines.add(
            new Line(
                query.label(),
                model.callsPerSecondOf(query.statement()).orElse(Double.NaN),
                null,
                ReadCost.of(plan, statistics)));
      }
    }
    for (NamedWrite write : model.writes()) {
      if (schema.find(write.target()).isPresent()) {
        lines.add(
            new Line(
                write.label(),
                model.callsPerSecondOf(write.statement()).orElse(Double.NaN),
                write.target(),
                WriteCost.of(write.write(), write.target(), statistics)));
      }
    }
    schema
        .all(FamilySchema.class)
        .forEach(family -> lines.addAll(impliedBy(family, model, statistics)));
    return new Bill(
        lines,
        Maps.toMap(Lists.transform(schema.tables(), FamilySchema::name), statistics::bytesOf));
  }

  /**
   * Returns the inserts that RECORDS speaks of, if no named write has a rate for them; and the
   * expiry of what is inserted.
   */
  public static List<Line> impliedBy(FamilySchema family, BoundModel model, Statistics statistics) {
    QualifiedName name = family.name();
    double named =
        model.writes().stream()
            .filter(each -> each.target().equals(name) && each.write() instanceof Statement.Insert)
            .mapToDouble(each -> model.callsPerSecondOf(each.statement()).orElse(0))
            .sum();
    double rate = named > 0 ? named : statistics.of(name).rows().rate();
    List<Line> lines = new ArrayList<>();
    if (named == 0 && rate > 0) {
      lines.add(
          new Line(
              "a new record of " + name.name(),
              rate,
              name,
              WriteCost.ofInsert(family, statistics)));
    }
    Work expiry =
        family.ttl() > 0 && rate > 0 ? WriteCost.ofExpiry(family, statistics) : new Work();
    if (!expiry.byTable().isEmpty()) {
      lines.add(new Line("the expiry of a record of " + name.name(), rate, name, expiry));
    }
    return lines;
  }

  private Stream<Line> rated() {
    return statements.stream().filter(each -> !Double.isNaN(each.callsPerSecond()));
  }

  /** Returns what the statements that have rates take each second. */
  public Cost perSecond() {
    return rated()
        .map(each -> each.work().cost().times(each.callsPerSecond()))
        .reduce(Cost.NONE, Cost::plus);
  }

  /** Returns the bytes of all the tables, or NaN. */
  public double totalBytes() {
    return bytes.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** Returns a finite figure as a whole number, or with three digits if it is below 100. */
  public static BigDecimal rounded(double figure) {
    BigDecimal digits =
        figure >= 100
            ? BigDecimal.valueOf(figure).setScale(0, RoundingMode.HALF_UP)
            : new BigDecimal(figure, new MathContext(3)).stripTrailingZeros();
    return digits.setScale(Math.max(0, digits.scale()));
  }

  /** Returns a figure for people to read. */
  public static String format(double figure) {
    return !Double.isFinite(figure)
        ? "unknown"
        : figure >= 100 ? Wording.number(Math.round(figure)) : rounded(figure).toPlainString();
  }

  /** Returns a size for people to read, in units of 1,000. */
  public static String formatBytes(double bytes) {
    List<String> units = List.of("bytes", "kB", "MB", "GB", "TB", "PB");
    int power = bytes < 1000 ? 0 : Math.min(units.size() - 1, (int) Math.log10(bytes) / 3);
    return format(bytes / Math.pow(1000, power))
        + (Double.isFinite(bytes) ? " " + units.get(power) : "");
  }

  /** Returns the totals in words. */
  public String describe() {
    Cost all = perSecond();
    long unrated = statements.size() - rated().count();
    return (Double.isFinite(totalBytes()) ? formatBytes(totalBytes()) : "an unknown size")
        + (unrated == statements.size()
            ? "; no statement has a rate"
            : "; each second, partitions read "
                + format(all.partitionsRead())
                + ", records written "
                + format(all.recordsWritten())
                + ", commits "
                + format(all.commits())
                + ", units "
                + format(all.units())
                + (unrated == 0
                    ? ""
                    : "; that leaves out "
                        + Wording.count(unrated, "statement")
                        + " with no rate"));
  }

  /**
   * Returns the load on the busiest row of each table, if that is a request a second or more, the
   * heaviest first.
   */
  public List<Load> loads() {
    List<Load> loads = new ArrayList<>();
    for (QualifiedName table : bytes.keySet()) {
      Function<Line, Cost> share =
          line -> line.work().onHottestRowOf(table).times(line.callsPerSecond());
      rated()
          .max(Comparator.comparingDouble(line -> share.apply(line).units()))
          .map(
              busiest ->
                  new Load(table, rated().map(share).reduce(Cost.NONE, Cost::plus), busiest.name()))
          .filter(
              load -> load.perSecond().partitionsRead() + load.perSecond().recordsWritten() >= 1)
          .ifPresent(loads::add);
    }
    loads.sort(Comparator.comparingDouble((Load load) -> load.perSecond().strain()).reversed());
    return loads;
  }
}
