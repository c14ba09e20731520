package dev.colonnade.internal.expression;

import static dev.colonnade.internal.expression.Operator.function;
import static dev.colonnade.internal.expression.Parameter.DATE;
import static dev.colonnade.internal.expression.Parameter.INTERVAL;
import static dev.colonnade.internal.expression.Parameter.NUMBER;
import static dev.colonnade.internal.expression.Parameter.TEXT;
import static dev.colonnade.internal.expression.Parameter.TIME;
import static dev.colonnade.internal.expression.Parameter.TIME_OF_DAY;
import static dev.colonnade.internal.expression.Parameter.WHOLE;
import static dev.colonnade.internal.expression.Parameter.ZONE;

import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.Operator.Computation;
import dev.colonnade.internal.expression.Operator.Typing;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * The functions and the arithmetic of dates, times and intervals. The calendar is that of UTC
 * unless a zone is given, but a {@code datetime} moves in its own.
 */
final class TimeFunctions {
  /** Of {@code extract}, whose first operand is checked here if it is a constant. */
  private static final Typing OF_PART =
      operands ->
          operands.get(0) instanceof Expr.Constant constant
                  && constant.value() instanceof String name
                  && TimePart.named(name).isWhole()
              ? Types.INTEGER
              : Types.DECIMAL;

  static final List<Operator> ALL =
      List.of(
          period(Bucket.Unit.HOUR, Types.TIMESTAMP),
          period(Bucket.Unit.DAY, Types.DATE),
          period(Bucket.Unit.WEEK, Types.DATE),
          period(Bucket.Unit.MONTH, Types.DATE),
          period(Bucket.Unit.YEAR, Types.DATE),
          function("hour(time)", TIME_OF_DAY)
              .storedAs("HOUR_OF_DAY")
              .gives(Typing.FIRST, a -> Values.of(clock(a, 0).truncatedTo(ChronoUnit.HOURS))),
          function("date_trunc('part', time [, zone])", TEXT, TIME, ZONE)
              .gives(
                  TimeFunctions::typeOfTruncated,
                  inRange(a -> typed(a, part(a).truncate(local(a.get(1), a.zone(2)))))),
          function("date_part('part', time [, zone])", TEXT, TIME, ZONE)
              .alias("extract")
              .gives(OF_PART, inRange(a -> typed(a, part(a).of(local(a.get(1), a.zone(2)))))),
          function("date_part('part', interval)", TEXT, INTERVAL)
              .storedAs("INTERVAL_PART")
              .alias("extract")
              .gives(OF_PART, a -> typed(a, part(a).of(a.interval(1)))),
          function("date_part('part', time)", TEXT, TIME_OF_DAY)
              .storedAs("CLOCK_PART")
              .alias("extract")
              .gives(OF_PART, a -> typed(a, part(a).of(clock(a, 1)))),
          function("date(time [, zone])", TIME, ZONE)
              .alias("to_date", "todate")
              .gives(Types.DATE, inRange(a -> typed(a, local(a.get(0), a.zone(1))))),
          function("date(text)", TEXT)
              .storedAs("DATE_OF_TEXT")
              .gives(Types.DATE, a -> Casts.convert(a.get(0), Types.DATE)),
          function("make_date(year, month, day)", WHOLE, WHOLE, WHOLE)
              .gives(
                  Types.DATE,
                  inRange(
                      a -> a.type().accept(LocalDate.of(small(a, 0), small(a, 1), small(a, 2))))),
          function("to_timestamp(time)", TIME)
              .alias("totimestamp")
              .gives(Types.TIMESTAMP, a -> Casts.convert(a.get(0), Types.TIMESTAMP)),
          function("to_timestamp(seconds)", NUMBER)
              .storedAs("TIMESTAMP_OF_EPOCH")
              .gives(
                  Types.TIMESTAMP,
                  a ->
                      a.type()
                          .accept(
                              Casts.convert(Numbers.apply(a.number(0), '*', 1000L), Types.BIGINT))),
          function("to_unix_timestamp(time)", TIME)
              .alias("tounixtimestamp")
              .gives(Types.INTEGER, inRange(a -> Bucket.timeOf(a.get(0)).toEpochMilli())),
          function("+(time, interval)", TIME, INTERVAL)
              .storedAs("TIME_PLUS")
              .gives(typeOfMoved(0, 1), inRange(a -> moved(a, 0, a.interval(1)))),
          function("+(interval, time)", INTERVAL, TIME)
              .storedAs("PLUS_TIME")
              .gives(typeOfMoved(1, 0), inRange(a -> moved(a, 1, a.interval(0)))),
          function("-(time, interval)", TIME, INTERVAL)
              .storedAs("TIME_MINUS")
              .gives(
                  typeOfMoved(0, 1), inRange(a -> moved(a, 0, Intervals.negated(a.interval(1))))),
          function("+(date, days)", DATE, WHOLE)
              .storedAs("DATE_PLUS")
              .gives(Types.DATE, inRange(a -> a.type().accept(date(a, 0).plusDays(a.whole(1))))),
          function("+(days, date)", WHOLE, DATE)
              .storedAs("PLUS_DATE")
              .gives(Types.DATE, inRange(a -> a.type().accept(date(a, 1).plusDays(a.whole(0))))),
          function("-(date, days)", DATE, WHOLE)
              .storedAs("DATE_MINUS")
              .gives(Types.DATE, inRange(a -> a.type().accept(date(a, 0).minusDays(a.whole(1))))),
          function("-(date, date)", DATE, DATE)
              .storedAs("DAYS_BETWEEN")
              .gives(Types.INTEGER, a -> date(a, 0).toEpochDay() - date(a, 1).toEpochDay()),
          function("-(time, time)", TIME, TIME)
              .storedAs("TIME_BETWEEN")
              .gives(
                  Types.INTERVAL,
                  inRange(
                      a -> Intervals.between(Bucket.timeOf(a.get(1)), Bucket.timeOf(a.get(0))))),
          function("+(time, interval)", TIME_OF_DAY, INTERVAL)
              .storedAs("CLOCK_PLUS")
              .gives(Typing.FIRST, a -> Values.of(clock(a, 0).plus(Intervals.time(a.interval(1))))),
          function("-(time, interval)", TIME_OF_DAY, INTERVAL)
              .storedAs("CLOCK_MINUS")
              .gives(
                  Typing.FIRST, a -> Values.of(clock(a, 0).minus(Intervals.time(a.interval(1))))),
          function("-(time, time)", TIME_OF_DAY, TIME_OF_DAY)
              .storedAs("CLOCK_BETWEEN")
              .gives(Types.INTERVAL, a -> Interval.of(Duration.between(clock(a, 1), clock(a, 0)))),
          function("+(interval, interval)", INTERVAL, INTERVAL)
              .storedAs("INTERVAL_PLUS")
              .gives(Types.INTERVAL, inRange(a -> Intervals.plus(a.interval(0), a.interval(1)))),
          function("-(interval, interval)", INTERVAL, INTERVAL)
              .storedAs("INTERVAL_MINUS")
              .gives(
                  Types.INTERVAL,
                  inRange(a -> Intervals.plus(a.interval(0), Intervals.negated(a.interval(1))))),
          function("-(interval)", INTERVAL)
              .storedAs("INTERVAL_NEGATED")
              .gives(Types.INTERVAL, inRange(a -> Intervals.negated(a.interval(0)))),
          function("*(interval, number)", INTERVAL, NUMBER)
              .storedAs("INTERVAL_TIMES")
              .gives(Types.INTERVAL, inRange(a -> scaled(a.interval(0), a.number(1), 1L))),
          function("*(number, interval)", NUMBER, INTERVAL)
              .storedAs("TIMES_INTERVAL")
              .gives(Types.INTERVAL, inRange(a -> scaled(a.interval(1), a.number(0), 1L))),
          function("/(interval, number)", INTERVAL, NUMBER)
              .storedAs("INTERVAL_DIVIDED")
              .gives(Types.INTERVAL, inRange(a -> scaled(a.interval(0), 1L, a.number(1)))));

  private TimeFunctions() {}

  private static Operator period(Bucket.Unit unit, FieldType type) {
    return function(unit + "(time [, zone])", TIME, ZONE)
        .period()
        .gives(
            type,
            a -> {
              ZonedDateTime start = Bucket.startOf(unit, a.get(0), a.zone(1));
              return type.kind() == Kind.DATE ? start.toLocalDate() : start.toInstant();
            });
  }

  /** Turns the ways in which java.time and the types report an overflow into one error. */
  private static Computation inRange(Computation computation) {
    return a -> {
      try {
        return computation.of(a);
      } catch (DateTimeException | ArithmeticException | IllegalArgumentException e) {
        throw new InvalidInputException(
            "no "
                + a.type().shortName()
                + " comes of "
                + Wording.list(Lists.transform(a.all(), Values::describe))
                + ": it is out of range");
      }
    };
  }

  private static TimePart part(Arguments a) {
    return TimePart.named(a.text(0));
  }

  private static LocalDate date(Arguments a, int index) {
    return (LocalDate) a.get(index);
  }

  private static LocalTime clock(Arguments a, int index) {
    return Values.as(a.get(index), LocalTime.class);
  }

  private static int small(Arguments a, int index) {
    return Math.toIntExact(a.whole(index));
  }

  /** Returns a time as the clocks of a zone show it. A date is the same in every zone. */
  static ZonedDateTime local(Object time, ZoneId zone) {
    return time instanceof LocalDate date
        ? date.atStartOfDay(zone)
        : Bucket.timeOf(time).atZone(zone);
  }

  private static Object typed(Arguments a, ZonedDateTime time) {
    return switch (a.type().kind()) {
      case DATE -> a.type().accept(time.toLocalDate());
      case INSTANT -> a.type().accept(time.toInstant());
      default -> DateTime.of(time);
    };
  }

  private static Number typed(Arguments a, Number number) {
    return a.type().kind() == Kind.DECIMAL ? Values.toDecimal(number) : number;
  }

  /** Cuts a sample, so that a constant that names no period is refused at once. */
  private static FieldType typeOfTruncated(List<Expr> operands) {
    if (operands.get(0) instanceof Expr.Constant constant
        && constant.value() instanceof String name) {
      TimePart.named(name).truncate(Instant.EPOCH.atZone(ZoneOffset.UTC));
    }
    FieldType given = operands.get(1).type();
    return given.kind().isTemporal() ? given : Types.TIMESTAMP;
  }

  /** A date stays a date if the interval is a constant that has no time. */
  private static Typing typeOfMoved(int time, int interval) {
    return operands -> {
      Kind kind = operands.get(time).type().kind();
      boolean isWholeDays =
          operands.get(interval) instanceof Expr.Constant constant
              && constant.value() instanceof Interval by
              && Intervals.time(by).isZero();
      return kind == Kind.DATETIME
          ? Types.DATETIME
          : kind == Kind.DATE && isWholeDays ? Types.DATE : Types.TIMESTAMP;
    };
  }

  private static Object moved(Arguments a, int index, Interval by) {
    ZonedDateTime start =
        a.get(index) instanceof DateTime time
            ? time.toZonedDateTime()
            : local(a.get(index), ZoneOffset.UTC);
    return typed(a, Intervals.addTo(start, by));
  }

  private static Interval scaled(Interval interval, Number factor, Number divisor) {
    if (Numbers.compare(divisor, 0L) == 0) {
      throw new InvalidInputException("division by zero");
    }
    return Intervals.scaled(interval, Values.toDecimal(factor), Values.toDecimal(divisor));
  }
}
