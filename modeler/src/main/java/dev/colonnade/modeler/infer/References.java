package dev.colonnade.modeler.infer;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Supplier;

/**
 * Finds the fields of each file that hold the key of another: by their names, and then by their
 * values.
 */
final class References {
  /** Data are seldom clean, so a few records may refer to nothing. */
  private static final double LEAST_FOUND = 0.9;

  private static final double FALSE_FINDS = 1e-4;

  private References() {}

  static void findAmong(List<FileEntity> entities) {
    for (FileEntity parent : entities) {
      Supplier<BloomFilter<Long>> keys = Suppliers.memoize(() -> keysOf(parent));
      for (FileEntity child : parent.key().isEmpty() ? List.<FileEntity>of() : entities) {
        for (List<ColumnProfile> fields : candidates(child, parent)) {
          check(child, fields, parent, keys.get());
        }
      }
    }
  }

  /** Returns whether a field of another file is named as if it held this field of an entity. */
  static boolean names(Name field, Name key, Name entity) {
    String written = squeeze(field);
    String one =
        squeeze(entity)
            .replaceFirst("ies$", "y")
            .replaceFirst("(?<=[^s])s$|(?<=ss|x|ch|sh)es$", "");
    return (written.equals(squeeze(key)) && !written.equals("id") && !written.equals("name"))
        || written.equals(one)
        || written.equals(squeeze(key) + one)
        || written.endsWith(one + squeeze(key));
  }

  private static String squeeze(Name name) {
    return name.folded().replace("_", "");
  }

  private static List<List<ColumnProfile>> candidates(FileEntity child, FileEntity parent) {
    List<List<ColumnProfile>> choices = new ArrayList<>();
    for (ColumnProfile key : parent.key()) {
      // Any small whole numbers are found in a dense numeric key, so there the names must match.
      boolean isTelling =
          parent.key().size() == 1
              && (key.kind() != Kind.INTEGER || key.span() > 4.0 * parent.profile.records());
      choices.add(
          child.profile.columns.stream()
              .filter(each -> !each.equals(key) && each.kind() == key.kind())
              .filter(
                  each ->
                      names(each.name(), key.name(), parent.name())
                          || (isTelling && each.isIdentifier()))
              .toList());
    }
    return Lists.cartesianProduct(choices).stream()
        .filter(
            fields ->
                !(fields.equals(child.key())
                    && parent.links.stream().anyMatch(link -> link.target().equals(child))))
        .toList();
  }

  private static BloomFilter<Long> keysOf(FileEntity parent) {
    BloomFilter<Long> keys =
        BloomFilter.create(Funnels.longFunnel(), parent.profile.records(), FALSE_FINDS);
    parent.profile.forEachHash(parent.key(), keys::put);
    return keys;
  }

  private static void check(
      FileEntity child, List<ColumnProfile> fields, FileEntity parent, BloomFilter<Long> keys) {
    LongSummaryStatistics found = new LongSummaryStatistics();
    child.profile.forEachHash(fields, hash -> found.accept(keys.mightContain(hash) ? 1 : 0));
    long orphans = found.getCount() - found.getSum();
    if (found.getAverage() >= LEAST_FOUND) {
      child.links.add(
          new FileEntity.Link(
              parent,
              fields,
              orphans == 0
                  ? "each value is a key there"
                  : "each value is a key there, but in "
                      + Wording.count(orphans, "record")
                      + ", which a JOIN leaves out"));
    }
  }
}
