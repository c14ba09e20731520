package dev.colonnade.comparators;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;

/** Text by code point, which is the order of its UTF-8 bytes and not that of String.compareTo. */
final class TextType extends BuiltIn<String> implements ColumnComparator.Decodable<String> {
  private final boolean asciiOnly;

  private TextType(String name, boolean asciiOnly) {
    super(name, String.class);
    this.asciiOnly = asciiOnly;
  }

  static TextType utf8() {
    return new TextType("UTF8Type", /* asciiOnly= */ false);
  }

  static TextType ascii() {
    return new TextType("AsciiType", /* asciiOnly= */ true);
  }

  @Override
  public void validate(String value) {
    for (int i = 0; i < value.length(); ) {
      int c = value.codePointAt(i);
      if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
        throw new IllegalArgumentException(
            String.format("U+%04X is half of a surrogate pair, which is not Unicode text", c));
      }
      if (asciiOnly && c > 0x7f) {
        throw new IllegalArgumentException(
            "'" + Character.toString(c) + "' is not ASCII; UTF8Type takes any text");
      }
      i += Character.charCount(c);
    }
  }

  @Override
  public int compare(String left, String right) {
    for (int i = 0; i < left.length() && i < right.length(); i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  @Override
  public void encode(String value, KeyWriter out) {
    out.writeTerminated(value.getBytes(UTF_8));
  }

  @Override
  public String decode(KeyReader in) {
    byte[] utf8 = in.readTerminated();
    checkArgument(Utf8.isWellFormed(utf8), "a key's text is not UTF-8");
    return new String(utf8, UTF_8);
  }

  @Override
  public void skip(KeyReader in) {
    in.skipTerminated();
  }
}
