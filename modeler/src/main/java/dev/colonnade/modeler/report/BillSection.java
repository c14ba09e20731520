package dev.colonnade.modeler.report;

import com.google.common.collect.Lists;
import dev.colonnade.modeler.analysis.Analysis;
import dev.colonnade.modeler.cost.Bill;
import dev.colonnade.modeler.cost.Cost;
import dev.colonnade.modeler.cost.FanOut;
import dev.colonnade.modeler.cost.WriteCost;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * The part of the page that says what the workload costs. A {@code share} is the length of a bar,
 * in percent.
 */
record BillSection(
    String total,
    List<Statement> statements,
    List<Table> tables,
    List<Hot> hottest,
    List<Write> writes) {
  /**
   * {@code figures} are its calls, partitions and records read, records written, commits and units.
   */
  record Statement(String name, List<String> figures, long share, List<Index.Link> tables) {}

  record Table(Index.Link link, String records, String bytes, long share) {}

  record Hot(Index.Link link, String load, String cause, long share, boolean isOver) {}

  /** What a write to a family sets off. */
  record Write(Index.Link link, List<String> effects) {}

  private static final int HOTTEST_SHOWN = 5;

  static BillSection of(Analysis analysis, Index index) {
    Bill bill = analysis.bill();
    double dearest =
        largestOf(bill.statements().stream().mapToDouble(BillSection::unitsPerSecondOf));
    double widest = largestOf(bill.bytes().values().stream().mapToDouble(Double::doubleValue));
    return new BillSection(
        bill.describe(),
        bill.statements().stream().map(line -> statementOf(line, dearest, index)).toList(),
        bill.bytes().entrySet().stream()
            .filter(each -> Double.isFinite(each.getValue()))
            .map(
                each ->
                    new Table(
                        index.linkTo(each.getKey()),
                        Bill.format(analysis.statistics().recordsOf(each.getKey())),
                        Bill.formatBytes(each.getValue()),
                        percent(each.getValue() / widest)))
            .toList(),
        bill.loads().stream()
            .limit(HOTTEST_SHOWN)
            .map(
                load ->
                    new Hot(
                        index.linkTo(load.table()),
                        load.describe(),
                        load.busiestStatement(),
                        percent(load.perSecond().strain()),
                        load.perSecond().strain() >= 1))
            .toList(),
        analysis.subjects().stream()
            .filter(subject -> !subject.isView())
            .map(
                family ->
                    new Write(
                        index.linkTo(family.name()),
                        Lists.transform(
                            WriteCost.fanOutsOf(family.name(), analysis.statistics()),
                            FanOut::describe)))
            .filter(write -> !write.effects().isEmpty())
            .toList());
  }

  private static Statement statementOf(Bill.Line line, double dearest, Index index) {
    Cost cost = line.work().cost();
    return new Statement(
        line.name(),
        DoubleStream.of(
                line.callsPerSecond(),
                cost.partitionsRead(),
                cost.recordsRead(),
                cost.recordsWritten(),
                cost.commits(),
                cost.units())
            .mapToObj(figure -> Double.isFinite(figure) ? Bill.format(figure) : "?")
            .toList(),
        percent(unitsPerSecondOf(line) / dearest),
        line.work().byTable().keySet().stream().map(index::linkTo).toList());
  }

  private static double unitsPerSecondOf(Bill.Line line) {
    return line.callsPerSecond() * line.work().cost().units();
  }

  private static double largestOf(DoubleStream figures) {
    return figures.filter(Double::isFinite).max().orElse(1);
  }

  private static long percent(double share) {
    return Math.round(100 * Math.min(1, share));
  }

  boolean hasStatements() {
    return !statements.isEmpty();
  }

  boolean hasTables() {
    return !tables.isEmpty();
  }

  boolean hasHottest() {
    return !hottest.isEmpty();
  }

  boolean hasWrites() {
    return !writes.isEmpty();
  }
}
