package dev.colonnade.ddl.tree;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The name of a family, view or query as it was written, with or without its keyspace; or a file,
 * which then goes by the start of its name.
 */
public record Reference(@Nullable Name keyspace, Name name, @Nullable File file, Place place) {
  /** A path in quotes, and the options after it. */
  public record File(Literal.Text path, List<Setting> settings) {
    private static final Pattern FOLDERS_AND_EXTENSIONS =
        Pattern.compile("(?s)^.*[/\\\\]|(?<=[^/\\\\.])\\.[^/\\\\]*$");
    private static final Pattern GAP = Pattern.compile("[^\\p{L}\\p{M}\\p{Nd}]+");

    /** Returns {@code class_3b} for {@code 2010/class-3b.csv.gz}. */
    public static Name stemOf(String path) {
      String words =
          GAP.matcher(FOLDERS_AND_EXTENSIONS.matcher(path).replaceAll("")).replaceAll(" ").strip();
      return Name.abridged(words.isEmpty() ? "file" : words.replace(' ', '_'));
    }
  }

  /** For what is no file. */
  public Reference(@Nullable Name keyspace, Name name, Place place) {
    this(keyspace, name, null, place);
  }

  /** Returns a reference that names its keyspace. */
  public static Reference to(QualifiedName name, Place place) {
    return new Reference(name.keyspace(), name.name(), place);
  }

  /** Returns the same name, in the same place, with another keyspace or none. */
  public Reference in(@Nullable Name otherKeyspace) {
    return new Reference(otherKeyspace, name, file, place);
  }
}
