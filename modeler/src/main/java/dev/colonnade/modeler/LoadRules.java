package dev.colonnade.modeler;

import dev.colonnade.modeler.cost.Bill;
import dev.colonnade.modeler.cost.Cost;
import dev.colonnade.modeler.cost.FanOut;
import java.util.List;
import java.util.stream.Stream;

/** Whether one write, or one row, takes more than a cluster handles well. */
final class LoadRules {
  private LoadRules() {}

  static List<Finding> check(List<FanOut> fanOuts, Bill bill) {
    return Stream.concat(
            fanOuts.stream().filter(FanOut::isLarge).map(LoadRules::findingOf),
            bill.loads().stream()
                .filter(load -> load.perSecond().strain() >= 1)
                .map(LoadRules::findingOf))
        .toList();
  }

  private static Finding findingOf(FanOut large) {
    String source = "'" + large.source().name() + "'";
    return new Finding(
        Finding.Code.FAN_OUT,
        large.view(),
        "a write of "
            + source
            + " changes "
            + large.describe()
            + ", and other writes wait for that",
        Advice.ofHelp(
            large.isByReference()
                ? "leave the fields of "
                    + source
                    + " out of the view, and JOIN it in the SELECT that reads the view; or, if they"
                    + " hardly ever change, waive this"
                : "JOIN in the SELECT that reads, and not in a view; or, if "
                    + source
                    + " is seldom written, waive this"),
        null);
  }

  private static Finding findingOf(Bill.Load hot) {
    Cost load = hot.perSecond();
    return new Finding(
        Finding.Code.HOT_ROW,
        hot.table(),
        "its busiest row takes "
            + hot.describe()
            + ", most of all from "
            + hot.busiestStatement()
            + "; one row is on the same few nodes, however large the cluster",
        Advice.ofHelp(
            load.commits() + load.recordsWritten() >= load.partitionsRead() / 10
                ? "add a field to its KEY that spreads the writes over several rows, and read them"
                    + " all with IN"
                : "cache that row in the application, or add a field to its KEY that parts it"),
        null);
  }
}
