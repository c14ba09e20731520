package dev.colonnade.modeler;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.colonnade.cql.CqlName;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlWrite;
import dev.colonnade.internal.text.Wording;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Finds a copy of a table that some write of the table does not maintain. */
record StaleCopyRule(Workload workload) {
  Optional<Finding> check(CqlTable copy) {
    if (!workload.hasWrites()
        || !Ascii.toLowerCase(copy.name().stored()).contains("_by_")
        || copy.hasCounters()
        || workload.hasRefusedStatement(copy)) {
      return Optional.empty();
    }
    return workload.tables.all().stream()
        .filter(source -> CqlTables.isCopyOf(copy, source))
        .flatMap(source -> unmirrored(source, copy).stream())
        .findFirst();
  }

  private Optional<Finding> unmirrored(CqlTable source, CqlTable copy) {
    List<CqlWrite> own = workload.writesOf(copy);
    for (CqlWrite write : workload.writesOf(source)) {
      Optional<CqlName> missed =
          write.changes().stream()
              .map(CqlWrite.Change::column)
              .filter(
                  name ->
                      CqlTables.hasColumnLike(
                              copy, requireNonNull(write.table().columns().get(name)))
                          && !requireNonNull(copy.columns().get(name)).isKey())
              .filter(
                  name ->
                      own.stream()
                          .flatMap(each -> each.changes().stream())
                          .noneMatch(change -> change.column().equals(name)))
              .findFirst();
      if (own.isEmpty() ? write.verb() != CqlWrite.Verb.DELETE : missed.isPresent()) {
        return workload.found(
            Finding.Code.STALE_COPY,
            copy,
            write.place(),
            "this writes "
                + (own.isEmpty() ? "" : missed.orElseThrow().cited() + " of ")
                + source.name().cited()
                + ", and no statement writes its copy in "
                + copy.name().cited(),
            "-- Send this with it, in one logged batch:\n"
                + "INSERT INTO "
                + copy.name()
                + " ("
                + Wording.list(copy.columns().keySet())
                + ") VALUES ("
                + Wording.list(Collections.nCopies(copy.columns().size(), "?"))
                + ");");
      }
    }
    return Optional.empty();
  }
}
