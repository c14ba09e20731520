package dev.colonnade.internal.admin;

import dev.colonnade.engine.PlainTables;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.FamilyMatch;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredFields;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says where other clients of a cluster find what a migration changes. */
final class Notices {
  private final PlainTables tables;
  private final Catalog before;
  private final Map<QualifiedName, TableChange> kept;
  private final Map<QualifiedName, FamilyMatch> matches;
  private final Map<QualifiedName, String> oldTables = new HashMap<>();
  private final List<String> notices = new ArrayList<>();

  /** Comes before the migration, while the old tables are there. */
  Notices(PlainTables tables, Catalog before, Migration plan) {
    this.tables = tables;
    this.before = before;

    this.kept = before.keptIn(plan.target(), plan.rewritten(), /* toBeCounted= */ false);
    this.matches = FamilyMatch.of(plan.target(), before.schema(), before.history());
    for (FamilySchema table : plan.target().tables()) {
      QualifiedName name = table.name();
      if (!kept.containsKey(name) || !kept.get(name).isNone()) {
        oldOf(name)
            .flatMap(old -> tables.nameOf(old.table()))
            .ifPresent(old -> oldTables.put(name, old));
      }
    }
  }

  private Optional<Layout> oldOf(QualifiedName name) {
    FamilyMatch match = matches.get(name);
    return match != null
        ? before.stored(match.change().old().name())
        : before.stored(name).filter(Layout::isView);
  }

  /**
   * {@code next} is the catalog of the migration. Unless it {@code isMade}, its new tables have no
   * names yet.
   */
  List<String> of(Catalog next, boolean isMade) {
    for (Layout layout : next.layouts()) {
      QualifiedName name = layout.schema().name();
      String old = oldTables.get(name);
      if (old != null && kept.containsKey(name)) {
        describe(kept.get(name), layout, old);
      } else if (old != null) {
        String fresh =
            (isMade ? tables.nameOf(layout.table()) : Optional.<String>empty())
                .map(table -> "the table " + table)
                .orElse("a new table");
        notices.add(
            "other clients must read "
                + name
                + " in "
                + fresh
                + ": the table "
                + old
                + " is dropped");
      }
    }
    return notices;
  }

  private void describe(TableChange change, Layout layout, String table) {
    QualifiedName name = layout.schema().name();
    if (!change.old().name().equals(name)) {
      notices.add("other clients still read " + name + " in the table " + table);
    }
    for (Field field : TableChange.namedIn(change.wanted())) {
      Name source = change.sources().get(field.name());
      Name stored = layout.storage().nameOf(field.name());
      Object fill = source == null ? change.fills().get(field.name()) : null;
      if (source == null
          ? fill != null || !stored.equals(field.name())
          : !source.equals(field.name())) {
        notices.add(
            "other clients "
                + (source == null ? "" : "still ")
                + "read '"
                + field.name()
                + "' of "
                + name
                + " in the column "
                + tables.columnOf(stored)
                + " of the table "
                + table
                + (fill == null
                    ? ""
                    : ", where records that are not written again have null for "
                        + Values.toLiteral(fill)));
      }
    }
    StoredFields old = oldOf(name).orElseThrow().storage();
    for (Field field : change.dropped()) {
      notices.add(
          "the column "
              + tables.columnOf(old.nameOf(field.name()))
              + " stays in the table "
              + table
              + ", and becomes null in each record that is written again");
    }
  }
}
