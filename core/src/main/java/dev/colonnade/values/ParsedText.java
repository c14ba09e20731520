package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Longs;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.function.Function;

/**
 * The order of text that stands for something else: a time of day, or an IP address. Each value has
 * one spelling, that of its bytes. They sort by those, as their namesakes in Cassandra do.
 */
record ParsedText(String name, Function<String, byte[]> toBytes, Function<byte[], String> fromBytes)
    implements ColumnComparator.Decodable<String> {
  static final ParsedText TIME =
      new ParsedText("time", ParsedText::bytesOfTime, ParsedText::timeOf);
  static final ParsedText INET =
      new ParsedText("inet", ParsedText::bytesOfAddress, ParsedText::addressOf);

  /** Tells it from a plug-in of the same name, whose data it must not be taken to order. */
  @Override
  public String version() {
    return "built-in";
  }

  private static byte[] bytesOfTime(String text) {
    try {
      return Longs.toByteArray(
          LocalTime.parse(text.indexOf(':') == 1 ? "0" + text : text).toNanoOfDay());
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("expected a time of day, as in 08:30:00", e);
    }
  }

  private static String timeOf(byte[] bytes) {
    long nanos = Longs.fromByteArray(bytes);
    checkArgument(ChronoField.NANO_OF_DAY.range().isValidValue(nanos), "a time is beyond a day");
    return DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(nanos));
  }

  /** Only a literal address is taken, so nothing is ever looked up. */
  private static byte[] bytesOfAddress(String text) {
    checkArgument(
        !text.contains("%") && InetAddresses.isInetAddress(text),
        "expected an IP address, as in 192.0.2.1");
    return InetAddresses.forString(text).getAddress();
  }

  private static String addressOf(byte[] bytes) {
    try {
      return InetAddresses.toAddrString(InetAddress.getByAddress(bytes));
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("an address has " + bytes.length + " bytes", e);
    }
  }

  String canonical(String text) {
    return fromBytes.apply(toBytes.apply(text));
  }

  @Override
  public Class<String> valueType() {
    return String.class;
  }

  @Override
  public int compare(String left, String right) {
    return Arrays.compareUnsigned(toBytes.apply(left), toBytes.apply(right));
  }

  @Override
  public void encode(String value, KeyWriter out) {
    out.writeTerminated(toBytes.apply(value));
  }

  @Override
  public String decode(KeyReader in) {
    return fromBytes.apply(in.readTerminated());
  }
}
