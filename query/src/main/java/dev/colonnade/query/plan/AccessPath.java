package dev.colonnade.query.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries one family or view against a demand. */
final class AccessPath {
  private final QueryShape shape;
  private final FamilySchema layout;
  private final List<KeyField> identity;
  private final int keySize;

  /** The positions of the identity fields that WHERE leaves free to vary. */
  private final List<Integer> free;

  private final int rankDepth;
  private int tieDepth;
  private int groupDepth;
  private @Nullable Boolean rowsReversed;
  private @Nullable Boolean namesReversed;

  AccessPath(QueryShape shape, FamilySchema layout) {
    this.shape = shape;
    this.layout = layout;
    this.identity = layout.identity();
    this.keySize = layout.key().size();
    this.free =
        IntStream.range(0, identity.size())
            .filter(i -> !shape.where().fixes(identity.get(i).name()))
            .boxed()
            .toList();
    this.rankDepth = free.stream().filter(i -> i >= keySize).findFirst().orElse(identity.size());
    this.tieDepth = Math.min(rankDepth + 1, identity.size());
  }

  /** Returns a {@link Plan.Read}, or what stands in its way. */
  Plan plan() {
    String obstacle =
        Stream.<Supplier<@Nullable String>>of(
                () -> shape.where().obstacleIn(layout),
                this::matchOrder,
                this::matchGroups,
                this::checkView)
            .map(Supplier::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    return obstacle != null
        ? new Plan.Unserved(obstacle, null)
        : new Plan.Read(
            layout,
            shape.where(),
            Boolean.TRUE.equals(rowsReversed),
            Boolean.TRUE.equals(namesReversed),
            groupDepth,
            rankDepth,
            tieDepth);
  }

  /** ORDER BY follows the row key and may run on into the name, or follows the name in each row. */
  private @Nullable String matchOrder() {
    List<Select.Ordering> wanted = shape.orderBy();
    boolean byRows = !wanted.isEmpty() && positionOf(wanted.get(0).field().name()) < keySize;
    List<Integer> stored = free.stream().filter(i -> byRows || i >= keySize).toList();
    for (int i = 0; i < wanted.size() && (i == 0 || i < stored.size()); i++) {
      Name field = wanted.get(i).field().name();
      int position = positionOf(field);
      if (position == identity.size()) {
        return "it is not sorted by '" + field + "'";
      } else if (position != stored.get(i)) {
        return "it is sorted by '"
            + identity.get(stored.get(i)).name()
            + "' before '"
            + field
            + "'";
      }
      Boolean mirrored = wanted.get(i).direction() != identity.get(position).direction();
      Boolean before = position < keySize ? rowsReversed : namesReversed;
      if (before != null && !before.equals(mirrored)) {
        return "ORDER BY is neither its stored order nor the mirror of that";
      }
      rowsReversed = position < keySize ? mirrored : rowsReversed;
      namesReversed = position < keySize ? namesReversed : mirrored;
      tieDepth = position + 1;
    }
    if (byRows && shape.ranks()) {
      return "rank() counts within a row, and ORDER BY names a field of the row key";
    }
    // Nobody sees the buckets, so their separate orders would pass for one.
    boolean asksForRows = !byRows && shape.select().perRowLimit() != null;
    return namesReversed != null && !bucketsRunOn() && !asksForRows
        ? "each time bucket is sorted on its own"
        : null;
  }

  private @Nullable String matchGroups() {
    List<Name> wanted = shape.groupBy();
    List<Integer> stored = free.subList(0, Math.min(wanted.size(), free.size()));
    if (!Set.copyOf(stored).equals(Set.copyOf(Lists.transform(wanted, this::positionOf)))
        || stored.size() < wanted.size()) {
      return "GROUP BY must take its leading fields, so that each group is together";
    }
    groupDepth = stored.isEmpty() ? 0 : Iterables.getLast(stored) + 1;
    return groupDepth > keySize && !bucketsRunOn()
        ? "its time buckets would split the groups"
        : null;
  }

  /** A view may answer for its family only if nobody could tell the difference. */
  private @Nullable String checkView() {
    FamilySchema family = shape.family();
    if (layout.name().equals(family.name())) {
      return null;
    } else if (!layout.fieldNames().containsAll(shape.fields())) {
      return "it lacks fields";
    } else if (!shape.isWhollyIn(layout)) {
      return "it lacks the records with nulls";
    }
    boolean perRow = shape.select().perRowLimit() != null;
    boolean rowsMatter =
        perRow || shape.ranks() || shape.select().takesTies() || namesReversed != null;
    boolean whollyOrdered = rowsReversed != null && !perRow;
    boolean namesItsRows = shape.where().listedPrefix(layout) >= keySize && bucketsRunOn();
    boolean listsSeveral = free.stream().anyMatch(i -> i < keySize);
    boolean familyRowFixed =
        family.key().stream().allMatch(each -> shape.where().fixes(each.name()));
    // Several rows of the view, each in its own order, must not pass for one ranking.
    boolean rowsAreMeant =
        namesItsRows
            && (listsSeveral
                ? perRow || (!familyRowFixed && shape.select().limit() == null)
                : !perRow || familyRowFixed);
    return !rowsMatter || whollyOrdered || rowsAreMeant || hasRowsOf(layout, family)
        ? null
        : "its rows are other rows";
  }

  static boolean hasRowsOf(FamilySchema layout, FamilySchema family) {
    return Objects.equals(layout.bucket(), family.bucket())
        && Set.copyOf(layout.keyNames()).equals(Set.copyOf(family.keyNames()));
  }

  /** Returns whether walking the buckets of a row gives its columns in the order of their names. */
  private boolean bucketsRunOn() {
    Bucket bucket = layout.bucket();
    return bucket == null
        || shape.where().fixes(bucket.field())
        || positionOf(bucket.field()) == rankDepth;
  }

  /** Returns the size of the identity for a field that is not in it. */
  private int positionOf(Name field) {
    return layout.identityNames().contains(field) ? layout.indexOf(field) : identity.size();
  }
}
