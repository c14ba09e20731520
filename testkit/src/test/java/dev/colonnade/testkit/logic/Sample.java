package dev.colonnade.testkit.logic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * A seeded sample of the queries of sqllogictest. Each kind of file gets an equal share, and what a
 * small kind cannot use goes to the larger ones. Only the files that are drawn are read.
 */
final class Sample {
  /** So many queries come from one file, unless its kind has too few files. */
  private static final int QUERIES_A_FILE = 400;

  /** Takes the part of a file that is in the sample. */
  interface Taker {
    /** The {@code steps} are the chosen queries, among all the set-up that comes before them. */
    void take(String kind, List<Step> steps) throws SQLException;
  }

  private Sample() {}

  static void draw(long seed, int size, Taker taker) throws IOException, SQLException {
    Random random = new Random(seed);
    JarURLConnection connection =
        (JarURLConnection) Sample.class.getResource("/test/select1.test").openConnection();
    connection.setUseCaches(false);
    try (JarFile jar = connection.getJarFile()) {
      List<List<JarEntry>> kinds = kinds(jar);
      int wanted = size;
      for (int kind = 0; kind < kinds.size(); kind++) {
        List<JarEntry> files = kinds.get(kind);
        Collections.shuffle(files, random);
        int share = wanted / (kinds.size() - kind);
        for (int file = 0; file < files.size() && share > 0; file++) {
          List<Step> steps = read(jar, files.get(file));
          int most = Math.min(share, Math.max(QUERIES_A_FILE, share / (files.size() - file)));
          Set<Step> chosen = choose(steps, most, random);
          taker.take(kindOf(files.get(file)), only(chosen, steps));
          share -= chosen.size();
          wanted -= chosen.size();
        }
      }
    }
  }

  /** Returns the files of each kind, the smallest kind first. */
  private static List<List<JarEntry>> kinds(JarFile jar) {
    Map<String, List<JarEntry>> files =
        jar.stream()
            .filter(entry -> entry.getName().endsWith(".test"))
            .collect(groupingBy(Sample::kindOf, TreeMap::new, toCollection(ArrayList::new)));
    return files.values().stream()
        .sorted(comparingLong(kind -> kind.stream().mapToLong(JarEntry::getSize).sum()))
        .toList();
  }

  /** Returns, for example, {@code select1}, {@code evidence} or {@code index/between}. */
  private static String kindOf(JarEntry file) {
    return file.getName().replaceAll("^test/|(/\\d+)?/[^/]*$|\\.test$", "");
  }

  private static List<Step> read(JarFile jar, JarEntry file) throws IOException {
    try (InputStream in = jar.getInputStream(file)) {
      return Step.parse(file.getName(), new String(in.readAllBytes(), UTF_8));
    }
  }

  private static Set<Step> choose(List<Step> steps, int most, Random random) {
    List<Step> queries = new ArrayList<>(steps);
    queries.removeIf(step -> step instanceof Step.SetUp);
    Collections.shuffle(queries, random);
    Set<Step> chosen = Sets.newIdentityHashSet();
    chosen.addAll(queries.subList(0, Math.min(most, queries.size())));
    return chosen;
  }

  private static List<Step> only(Set<Step> chosen, List<Step> steps) {
    int end = steps.size();
    while (end > 0 && !chosen.contains(steps.get(end - 1))) {
      end--;
    }
    return steps.stream()
        .limit(end)
        .filter(step -> step instanceof Step.SetUp || chosen.contains(step))
        .toList();
  }
}
