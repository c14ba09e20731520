package dev.colonnade.samples;

import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import java.util.Arrays;
import java.util.ServiceLoader;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A plug-in comparator: version numbers, in which 1.9 comes before 1.10, and 2 before 2.0.
 *
 * <p>It takes this class, and its name in {@code META-INF/services}.
 */
public final class VersionType implements ColumnComparator.Decodable<String> {
  private static final Pattern VERSION =
      Pattern.compile("(0|[1-9]\\d{0,8})(\\.(0|[1-9]\\d{0,8})){0,15}");
  private static final int END = 0;
  private static final int MORE = 1;

  /** For {@link ServiceLoader}. */
  public VersionType() {}

  @Override
  public String name() {
    return "VersionType";
  }

  @Override
  public Class<String> valueType() {
    return String.class;
  }

  @Override
  public void validate(String value) {
    if (!VERSION.matcher(value).matches()) {
      throw new IllegalArgumentException("expected numbers with dots between them, as in 1.10.2");
    }
  }

  @Override
  public int compare(String left, String right) {
    return Arrays.compare(parts(left), parts(right));
  }

  @Override
  public void encode(String value, KeyWriter out) {
    // Each part announces itself, and END is less than MORE: so no version is a prefix of another.
    for (int part : parts(value)) {
      out.writeByte(MORE);
      out.writeUnsigned(part, Integer.BYTES);
    }
    out.writeByte(END);
  }

  @Override
  public String decode(KeyReader in) {
    StringJoiner version = new StringJoiner(".");
    while (in.readByte() == MORE) {
      version.add(Long.toString(in.readUnsigned(Integer.BYTES)));
    }
    return version.toString();
  }

  private static int[] parts(String version) {
    return Stream.of(version.split("\\.")).mapToInt(Integer::parseInt).toArray();
  }
}
