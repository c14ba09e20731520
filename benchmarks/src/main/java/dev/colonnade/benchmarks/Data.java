package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The stores that the benchmarks share, on disk. */
final class Data {
  static final Path ROOT = Path.of(System.getProperty("colonnade.data", "data"));

  private Data() {}

  static Path of(Subject.Kind kind) {
    return ROOT.resolve((kind == Subject.Kind.UNCACHED ? Subject.Kind.COLONNADE : kind).name());
  }

  /**
   * Writes the records to each store in random order, unless they have them, and checks that all
   * give the same answers.
   */
  static void build() throws Exception {
    if (Files.exists(of(Subject.Kind.COLONNADE))) {
      return;
    }
    int[] order = Score.shuffled(Score.COUNT);
    Map<Subject.Kind, Long> answers = new EnumMap<>(Subject.Kind.class);
    for (Subject.Kind kind : Subject.Kind.values()) {
      try (Subject subject = kind.open(of(kind), /* durable= */ false)) {
        // That one reads the store that COLONNADE has just written.
        if (kind != Subject.Kind.UNCACHED) {
          for (List<Integer> some : Lists.partition(Ints.asList(order), 200_000)) {
            subject.put(some.stream().map(Score::number).toList());
          }
        }
        long sum = subject.scan();
        for (int i = 0; i < 2 * Score.GAMES; i++) {
          Score score = Score.number(order[i]);
          sum =
              31 * sum
                  + subject.topTen(score.game())
                  + subject.get(score.game(), score.points(), score.player());
        }
        answers.put(kind, sum);
      }
    }
    checkState(Set.copyOf(answers.values()).size() == 1, "the stores disagree: %s", answers);
  }

  /** Returns an empty directory. */
  static Path fresh(String name) throws IOException {
    Path directory = ROOT.resolve(name);
    delete(directory);
    return Files.createDirectories(directory);
  }

  /** Returns a copy of a store, for a benchmark that writes. */
  static Path copyOf(Subject.Kind kind) throws IOException {
    Path copy = fresh("copy");
    try (Stream<Path> files = Files.list(of(kind))) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(file.getFileName()));
        if (Files.isRegularFile(file)) {
          // Otherwise the first timed syncs would pay for the copy.
          try (FileChannel channel = FileChannel.open(copy.resolve(file.getFileName()))) {
            channel.force(true);
          }
        }
      }
    }
    return copy;
  }

  static void delete(Path path) throws IOException {
    if (Files.exists(path)) {
      MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
