package dev.colonnade.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.colonnade.modeler.cost.Bill;
import dev.colonnade.modeler.cost.Cost;
import dev.colonnade.schema.QualifiedName;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints what {@code check --costs} adds. A figure that is not known is null. */
record BillPrinter(Bill bill, Function<QualifiedName, String> nameOf) {
  private static final List<String> HEADINGS =
      List.of(
          "statement",
          "calls a second",
          "partitions read",
          "records read",
          "records written",
          "commits",
          "units");

  void print(Console console) throws IOException {
    if (!bill.statements().isEmpty()) {
      OutputFormat.TABLE.print(
          HEADINGS,
          bill.statements().stream()
              .<List<@Nullable Object>>map(line -> new ArrayList<>(figuresOf(line).values()))
              .iterator(),
          console);
    }
    console.out.write("in all: " + bill.describe() + "\n");
  }

  Map<String, Object> toJson() {
    Cost perSecond = bill.perSecond();
    Map<String, @Nullable Object> total = new LinkedHashMap<>();
    total.put("bytes", whole(bill.totalBytes()));
    total.put("reads_per_second", rounded(perSecond.partitionsRead()));
    total.put("writes_per_second", rounded(perSecond.recordsWritten()));
    total.put("commits_per_second", rounded(perSecond.commits()));
    total.put("units_per_second", rounded(perSecond.units()));
    Map<String, @Nullable Object> bytes = new LinkedHashMap<>();
    bill.bytes().forEach((table, size) -> bytes.put(nameOf.apply(table), whole(size)));
    return ImmutableMap.of(
        "statements",
        Lists.transform(bill.statements(), BillPrinter::figuresOf),
        "bytes",
        bytes,
        "total",
        total);
  }

  private static Map<String, @Nullable Object> figuresOf(Bill.Line line) {
    Cost cost = line.work().cost();
    Map<String, @Nullable Object> figures = new LinkedHashMap<>();
    figures.put("name", line.name());
    figures.put("calls_per_second", rounded(line.callsPerSecond()));
    figures.put("partitions_read", rounded(cost.partitionsRead()));
    figures.put("records_read", rounded(cost.recordsRead()));
    figures.put("records_written", rounded(cost.recordsWritten()));
    figures.put("commits", rounded(cost.commits()));
    figures.put("units", rounded(cost.units()));
    return figures;
  }

  private static @Nullable Long whole(double figure) {
    return Double.isFinite(figure) ? Long.valueOf(Math.round(figure)) : null;
  }

  private static @Nullable BigDecimal rounded(double figure) {
    return Double.isFinite(figure) ? Bill.rounded(figure) : null;
  }
}
