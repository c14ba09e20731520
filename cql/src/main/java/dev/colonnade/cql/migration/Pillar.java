package dev.colonnade.cql.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Multimaps;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Pillar runs the migrations of a folder in the order of the times in their headers. */
final class Pillar {
  private static final Pattern AUTHORED_AT =
      Pattern.compile("(?m)^\\uFEFF?--\\h+authoredAt:\\h*(\\d{1,19})\\h*$");

  /** Enough for a licence above the header. */
  private static final int HEADER_BYTES = 8192;

  private record Migration(int index, Path file, BigInteger authoredAt) {}

  private Pillar() {}

  /** Returns some files, of which Pillar's have changed places to be in its order. */
  static List<Path> arrange(List<Path> files) {
    List<Migration> migrations =
        IntStream.range(0, files.size())
            .boxed()
            .flatMap(
                i ->
                    authoredAt(files.get(i))
                        .map(time -> new Migration(i, files.get(i), time))
                        .stream())
            .toList();
    List<Path> arranged = new ArrayList<>(files);
    for (Collection<Migration> folder :
        Multimaps.index(migrations, each -> each.file().resolveSibling("")).asMap().values()) {
      Iterator<Migration> inOrder =
          folder.stream().sorted(Comparator.comparing(Migration::authoredAt)).iterator();
      folder.forEach(place -> arranged.set(place.index(), inOrder.next().file()));
    }
    return arranged;
  }

  private static Optional<BigInteger> authoredAt(Path file) {
    // A pipe can be read only once.
    if (Dialect.ofFile(file.toString()) != Dialect.CQL || !Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(file)) {
      return AUTHORED_AT
          .matcher(new String(in.readNBytes(HEADER_BYTES), UTF_8))
          .results()
          .findFirst()
          .map(header -> new BigInteger(header.group(1)));
    } catch (IOException e) {
      throw new InvalidInputException("cannot read " + file + ": " + Wording.reason(e));
    }
  }
}
