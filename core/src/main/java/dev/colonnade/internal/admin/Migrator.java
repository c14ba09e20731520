package dev.colonnade.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Kind;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Plans and makes a {@link Migration} on a database, whose records may have a say. */
public final class Migrator {
  private Migrator() {}

  /** Plans, and changes nothing. */
  public static Migration plan(Database database, Schema wanted, Migration.Removal removal) {
    Catalog catalog = database.catalog();
    Migration plan = Migration.plan(catalog.schema(), wanted, removal);
    if (!plan.refusals().isEmpty()) {
      return plan;
    }
    List<Migration.Refusal> refusals = new ArrayList<>();
    for (FamilySchema family : plan.target().all(FamilySchema.class)) {
      if (catalog.schema().find(family.name()).orElse(null) instanceof FamilySchema old
          && mayNotFit(old.format(), family.format())) {
        firstMisfit(database, catalog.layout(family.name()), family).ifPresent(refusals::add);
      }
    }
    return new Migration(plan.target(), plan.steps(), refusals);
  }

  /** Makes the migration unless it has refusals, and returns it. */
  public static Migration apply(Database database, Schema wanted, Migration.Removal removal) {
    AtomicReference<Migration> planned = new AtomicReference<>();
    database.alter(
        current -> {
          Migration plan = plan(database, wanted, removal);
          planned.set(plan);
          return plan.refusals().isEmpty() ? plan.target() : current;
        });
    return requireNonNull(planned.get());
  }

  /** Returns the positions of the fields that go from integers to doubles, which can round. */
  private static List<Integer> becomingDoubles(TupleFormat old, TupleFormat wanted) {
    return IntStream.range(0, old.fields().size())
        .filter(
            i ->
                old.fields().get(i).type().kind() == Kind.INTEGER
                    && wanted.fields().get(i).type().kind() == Kind.DOUBLE)
        .boxed()
        .toList();
  }

  /** Returns whether the schemas alone cannot settle it. */
  private static boolean mayNotFit(TupleFormat old, TupleFormat wanted) {
    return (old.open() && (!wanted.open() || wanted.fields().size() > old.fields().size()))
        || !becomingDoubles(old, wanted).isEmpty()
        || (wanted.fieldCount() != 0 && wanted.fieldCount() != old.fieldCount());
  }

  private static Optional<Migration.Refusal> firstMisfit(
      Database database, Layout layout, FamilySchema wanted) {
    List<Integer> rounded = becomingDoubles(layout.schema().format(), wanted.format());
    try (RecordReader reader = database.read()) {
      RecordCursor records = reader.scan(layout);
      while (records.hasNext()) {
        StoredRecord record = records.next();
        try {
          wanted.format().check(record.value());
          for (int field : rounded) {
            if (record.value().get(field) instanceof Number n
                && new BigDecimal(n.doubleValue()).compareTo(Values.toDecimal(n)) != 0) {
              throw new InvalidInputException("no double is exactly " + n);
            }
          }
        } catch (InvalidInputException e) {
          String place = wanted.name() + ": record " + layout.describe(record.identity());
          return Optional.of(
              new Migration.Refusal(place + " would not fit: " + e.problem(), wanted));
        }
      }
    }
    return Optional.empty();
  }
}
