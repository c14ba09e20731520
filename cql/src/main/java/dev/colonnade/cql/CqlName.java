package dev.colonnade.cql;

import com.google.common.base.Ascii;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A name in CQL, where it was written. Without quotes it means its lower case. Immutable. */
public final class CqlName {
  private static final Pattern BARE = Pattern.compile("[a-z][a-z0-9_]*");

  private final String stored;
  private final String spelling;
  private final Place place;

  private CqlName(String stored, String spelling, Place place) {
    this.stored = stored;
    this.spelling = spelling;
    this.place = place;
  }

  /** Returns the name that a server has as {@code stored}. */
  public static CqlName of(String stored, Place place) {
    return new CqlName(stored, stored, place);
  }

  /** Reads a word, or a name in double quotes. */
  public static CqlName parse(String written, Place place) {
    return written.startsWith("\"")
        ? of(written.substring(1, written.length() - 1).replace("\"\"", "\""), place)
        : new CqlName(Ascii.toLowerCase(written), written, place);
  }

  /** Returns it as a server has it. Two names are equal if this is. */
  public String stored() {
    return stored;
  }

  /** Returns it in the case in which it was written, without quotes. */
  public String spelling() {
    return spelling;
  }

  /** Returns where it was written. */
  public Place place() {
    return place;
  }

  /** Returns it for a message: short, printable and in single quotes. */
  public String cited() {
    return "'" + Wording.excerpt(stored) + "'";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CqlName that && stored.equals(that.stored);
  }

  @Override
  public int hashCode() {
    return stored.hashCode();
  }

  /** Returns it as a statement must spell it. */
  @Override
  public String toString() {
    return quote(stored);
  }

  static String quote(String stored) {
    boolean isBare = BARE.matcher(stored).matches() && !Keywords.isReserved(stored);
    return isBare ? stored : '"' + stored.replace("\"", "\"\"") + '"';
  }
}
