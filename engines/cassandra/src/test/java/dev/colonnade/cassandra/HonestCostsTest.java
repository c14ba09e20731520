package dev.colonnade.cassandra;

import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.collect.Collections2;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.cost.Bill;
import dev.colonnade.modeler.cost.Cost;
import dev.colonnade.modeler.design.Designer;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.node.CassandraNode;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.ModelWorkload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code check --costs} says of a design is what the store then asks of a node. */
class HonestCostsTest {
  private static final int READS = 60;
  private static final int WRITES = 6;

  @TempDir Path directory;

  /** Each sample is designed for its own figures, and then run and priced with these. */
  static Stream<Arguments> samples() {
    return Stream.of(
        arguments(
            "rubis",
            "EXPECT region (RECORDS 2); EXPECT category (RECORDS 4); EXPECT user (RECORDS 40);"
                + " EXPECT item (RECORDS 400); EXPECT bid (RECORDS 2000); EXPECT purchase (RECORDS"
                + " 800); EXPECT comment (RECORDS 400);"),
        arguments(
            "chat",
            "EXPECT person (RECORDS 60); EXPECT room (RECORDS 60); EXPECT membership (RECORDS 300);"
                + " EXPECT message (RECORDS 900) FOR 1 DAYS;"),
        arguments(
            "feed",
            "EXPECT account (RECORDS 100); EXPECT follow (RECORDS 600); EXPECT post (RECORDS 600,"
                + " tags DISTINCT 30);"),
        arguments(
            "sensors",
            "EXPECT sensor (RECORDS 8, network DISTINCT 2); EXPECT reading (RECORDS 1000) FOR 1"
                + " DAYS;"));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void theEstimatesAreWhatTheNodeIsAsked(String sample, String sizes) throws IOException {
    String model = Files.readString(CassandraNode.ROOT.resolve("samples/" + sample + "/model.ddl"));
    Model design = Model.parse(Designer.design(Model.parse(model)) + sizes);
    Bill bill = Review.of(design).analysis().bill();
    ModelWorkload workload = new ModelWorkload(model + sizes, 1);
    String place = LocalNode.shared().newPlace();
    SoftAssertions all = new SoftAssertions();
    try (MeteringRelay relay = new MeteringRelay(place);
        Store store =
            Store.open(relay.start(place, directory), design.schema(), StoreOptions.defaults())) {
      workload.load(Session.on(store));
      settle(store);
      for (Bill.Line line :
          Collections2.filter(
              bill.statements(), each -> workload.rates().containsKey(each.name()))) {
        boolean writes = line.written() != null;
        int calls = writes ? WRITES : READS;
        Cost seen =
            Stream.generate(() -> relay.costOf(() -> run(line.name(), workload, store), writes))
                .limit(calls)
                .reduce(Cost.NONE, Cost::plus)
                .times(1.0 / calls);
        Cost said = line.work().cost();
        all.assertThat(said.partitionsRead())
            .as("partitions that %s reads", line.name())
            .isCloseTo(seen.partitionsRead(), withinPercentage(30));
        all.assertThat(said.recordsRead())
            .as("records that %s reads", line.name())
            .isCloseTo(seen.recordsRead(), withinPercentage(30));
        all.assertThat(said.recordsWritten())
            .as("records that %s writes", line.name())
            .isCloseTo(seen.recordsWritten(), withinPercentage(30));
        all.assertThat(said.commits())
            .as("commits of %s", line.name())
            .isCloseTo(seen.commits(), withinPercentage(30));
      }
    }
    try (Store store = Store.open(directory.resolve("store"), design.schema())) {
      new ModelWorkload(model + sizes, 1).load(Session.on(store));
      store.compact();
      double bytes = store.stats().stream().mapToDouble(table -> table.size().sstableBytes()).sum();
      all.assertThat(bill.totalBytes()).as("bytes").isBetween(bytes / 2, bytes * 2);
    }
    all.assertAll();
  }

  private static void run(String name, ModelWorkload workload, Store store) {
    if (Session.on(store).execute(workload.callOf(name), workload.argumentsFor(name))
        instanceof Rows rows) {
      var unused = rows.toList();
    } else {
      settle(store);
    }
  }

  private static void settle(Store store) {
    while (store.lag().changes() > 0) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2));
    }
  }
}
