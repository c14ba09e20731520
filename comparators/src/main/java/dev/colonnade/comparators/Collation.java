package dev.colonnade.comparators;

import static com.google.common.base.Preconditions.checkArgument;

import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RawCollationKey;
import com.ibm.icu.util.IllformedLocaleException;
import com.ibm.icu.util.ULocale;
import com.ibm.icu.util.VersionInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Text in the order of a language, by ICU's sort keys. */
final class Collation extends BuiltIn<String> {
  private final Collator collator;

  private Collation(String name, Collator collator, int strength) {
    super(name, String.class);
    collator.setStrength(strength);
    // Without this, marks typed in another order would make another name.
    collator.setDecomposition(Collator.CANONICAL_DECOMPOSITION);
    this.collator = collator.freeze();
  }

  static Collation named(String name) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    if (lowerCase.equals("unicode") || lowerCase.equals("unicode_ci")) {
      int strength = lowerCase.equals("unicode") ? Collator.TERTIARY : Collator.PRIMARY;
      return new Collation(lowerCase, Collator.getInstance(ULocale.ROOT), strength);
    }
    ULocale locale = knownLocale(name);
    Collator collator = Collator.getInstance(locale);
    return new Collation(locale.toLanguageTag(), collator, collator.getStrength());
  }

  /** ICU falls back to the root order for anything it does not know, which would hide a typo. */
  private static ULocale knownLocale(String name) {
    String unknown = "no collation is named '" + name + "'";
    ULocale locale;
    try {
      String tag = name.contains("@") ? new ULocale(name).toLanguageTag() : name.replace('_', '-');
      locale = new ULocale.Builder().setLanguageTag(tag).build();
    } catch (IllformedLocaleException e) {
      throw new IllegalArgumentException(unknown, e);
    }
    String region = locale.getCountry();
    String tailoring = locale.getKeywordValue("collation");
    checkArgument(
        Stream.of(ULocale.getAvailableLocales())
                .anyMatch(known -> known.getLanguage().equals(locale.getLanguage()))
            && (region.isEmpty() || List.of(ULocale.getISOCountries()).contains(region))
            && (tailoring == null
                || List.of(Collator.getKeywordValuesForLocale("collation", locale, false))
                    .contains(tailoring)),
        unknown);
    return locale;
  }

  /** ICU promises the same sort keys only while these two versions stay the same. */
  @Override
  public String version() {
    return "ICU " + VersionInfo.ICU_VERSION.getMajor() + ", collator " + collator.getVersion();
  }

  @Override
  public void validate(String value) {
    Comparators.UTF8.validate(value);
  }

  @Override
  public int compare(String left, String right) {
    return collator.compare(left, right);
  }

  @Override
  public void encode(String value, KeyWriter out) {
    // A sort key ends in its only zero byte, so it is prefix-free as it stands.
    RawCollationKey key = collator.getRawCollationKey(value, null);
    out.writeRaw(Arrays.copyOf(key.bytes, key.size));
  }

  @Override
  public void skip(KeyReader in) {
    while (in.readByte() != KeyWriter.TERMINATOR) {}
  }
}
