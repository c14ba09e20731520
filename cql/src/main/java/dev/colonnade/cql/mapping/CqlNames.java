package dev.colonnade.cql.mapping;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.colonnade.values.Name;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes names that Cassandra accepts. */
public final class CqlNames {
  /** Cassandra 4 takes 48 characters in the name of a table. */
  static final int SAFE_LENGTH = 32;

  private static final int MAX_KEYSPACE = 48;
  private static final int MAX_TABLE = 222;

  private static final Pattern MARKS = Pattern.compile("\\p{M}");
  private static final Pattern ILLEGAL = Pattern.compile("\\W");

  /** A word, unless Cassandra would read it as an ISO 8601 duration such as P1D. */
  private static final Pattern BARE = Pattern.compile("(?!PT?(?:\\d|$))[A-Za-z]\\w*");

  private static final Set<String> RESERVED =
      words(
          "add allow alter and apply asc authorize batch begin between by check columnfamily"
              + " constraint create default delete desc describe drop entries execute false from"
              + " full grant if in index infinity insert into is keyspace length limit materialized"
              + " mbean mbeans modify nan norecursive not null of on or order primary rename"
              + " replace revoke schema select set table to token true truncate unlogged unset"
              + " update use using view where with");

  private static final Set<String> SYSTEM_KEYSPACES =
      words(
          "system system_auth system_distributed system_schema system_traces system_views"
              + " system_virtual_schema");

  private CqlNames() {}

  private static Set<String> words(String text) {
    return ImmutableSet.copyOf(Splitter.on(' ').split(text));
  }

  /** Returns a name as a statement must spell it. Without quotes it ignores case, as ours do. */
  public static String quote(String name) {
    boolean bare = BARE.matcher(name).matches() && !RESERVED.contains(Ascii.toLowerCase(name));
    return bare ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Returns a distinct legal name for each keyspace. */
  public static Map<Name, String> ofKeyspaces(List<Name> names) {
    return legalize(names, MAX_KEYSPACE, SYSTEM_KEYSPACES);
  }

  /** Returns a distinct legal name for each table of one keyspace. */
  public static Map<Name, String> ofTables(List<Name> names) {
    return legalize(names, MAX_TABLE, Set.of());
  }

  /** Returns distinct legal names, in the order given. One that is legal already is kept. */
  private static Map<Name, String> legalize(
      List<Name> names, int maxLength, Set<String> forbidden) {
    Set<String> taken = new HashSet<>(forbidden);
    Set<Name> kept = new HashSet<>();
    for (Name name : names) {
      String text = name.toString();
      if (text.length() <= maxLength
          && !ILLEGAL.matcher(text).find()
          && taken.add(Ascii.toLowerCase(text))) {
        kept.add(name);
      }
    }
    return Maps.toMap(
        names,
        name -> kept.contains(name) ? name.toString() : claim(toAscii(name), maxLength, taken));
  }

  static String toAscii(Name name) {
    String unaccented =
        MARKS.matcher(Normalizer.normalize(name.toString(), Normalizer.Form.NFD)).replaceAll("");
    return unaccented.isEmpty() ? "_" : ILLEGAL.matcher(unaccented).replaceAll("_");
  }

  /**
   * Returns {@code wanted}, cut and numbered as need be, and adds it to the lower-case {@code
   * taken}.
   */
  static String claim(String wanted, int maxLength, Set<String> taken) {
    String name = Ascii.truncate(wanted, maxLength, "");
    for (int n = 2; !taken.add(name.toLowerCase(Locale.ROOT)); n++) {
      String suffix = "_" + n;
      name = Ascii.truncate(wanted, maxLength - suffix.length(), "") + suffix;
    }
    return name;
  }
}
