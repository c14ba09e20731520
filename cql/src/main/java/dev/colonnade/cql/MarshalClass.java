package dev.colonnade.cql;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type by the name of its class in Cassandra, such as {@code
 * CompositeType(LongType(reversed=true), UTF8Type)}.
 *
 * @param label what comes before it as an argument, such as the {@code s=>} of an alias; or empty
 * @param name without its package, if that is Cassandra's own
 */
public record MarshalClass(String label, String name, List<MarshalClass> arguments) {
  static final String PACKAGE = "org.apache.cassandra.db.marshal.";

  private static final String REVERSED = "ReversedType";

  private static final Pattern FORM =
      Pattern.compile("(\\w++(?:=>|:))?([\\w.$]++(?:=\\w++)?)(?:\\((.*)\\))?");

  /**
   * Reads a type. Every way to say that it is reversed becomes a ReversedType.
   *
   * @throws InvalidInputException if it is malformed
   */
  public static MarshalClass parse(String text) {
    return parse(CharMatcher.whitespace().removeFrom(text), 0);
  }

  private static MarshalClass parse(String text, int depth) {
    Matcher form = FORM.matcher(text);
    if (depth > Values.MAX_DEPTH) {
      throw new InvalidInputException(
          "types are nested more than " + Values.MAX_DEPTH + " deep", "flatten the type");
    } else if (!form.matches()) {
      throw malformed(text);
    }
    String label = Strings.nullToEmpty(form.group(1));
    String name =
        form.group(2).startsWith(PACKAGE)
            ? form.group(2).substring(PACKAGE.length())
            : form.group(2);
    List<String> written = split(Strings.nullToEmpty(form.group(3)));
    boolean isReversed = written.removeAll(Set.of("reversed", "reversed=true"));
    written.remove("reversed=false");
    List<MarshalClass> arguments = written.stream().map(each -> parse(each, depth + 1)).toList();
    if (arguments.isEmpty() && (name.equals(REVERSED) || name.equals("CompositeType"))) {
      throw malformed(text);
    }
    return isReversed
        ? new MarshalClass(label, REVERSED, List.of(new MarshalClass("", name, arguments)))
        : new MarshalClass(label, name, arguments);
  }

  /** Cuts text at the commas that are outside parentheses. */
  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length() && depth >= 0; i++) {
      char c = text.charAt(i);
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (c == ',' && depth == 0) {
        parts.add(text.substring(start, i));
        start = i + 1;
      }
    }
    if (depth != 0) {
      throw malformed(text);
    } else if (start < text.length()) {
      parts.add(text.substring(start));
    }
    return parts;
  }

  static InvalidInputException malformed(String text) {
    return new InvalidInputException(
        "'" + Wording.excerpt(text) + "' is not a type",
        "write a class such as UTF8Type, or CompositeType(LongType(reversed=true), UTF8Type)");
  }

  /** Returns whether it is its argument, in the opposite order. */
  public boolean isReversed() {
    return name.equals(REVERSED);
  }

  /** Returns it as a server describes it. Aliases have no order, so they are sorted. */
  @Override
  public String toString() {
    List<String> inner = new ArrayList<>(arguments.stream().map(MarshalClass::toString).toList());
    if (name.equals("DynamicCompositeType")) {
      inner.sort(null);
    }
    boolean isOwn = !name.contains(".") && name.endsWith("Type");
    return label
        + (isOwn ? PACKAGE : "")
        + name
        + (inner.isEmpty() ? "" : "(" + String.join(",", inner) + ")");
  }
}
