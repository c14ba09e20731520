package dev.colonnade.modeler.infer;

import com.google.common.base.Strings;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.formats.DataFile;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The entity that one file holds: its fields, its key and its references. */
final class FileEntity {
  /** Fields that hold the key of another entity, and the evidence for that. */
  record Link(FileEntity target, List<ColumnProfile> fields, String reason) {}

  final Statement.Copy copy;
  final Profile profile;
  final List<Link> links = new ArrayList<>();
  final DataFile data;

  /** Those that a COPY can load. */
  final List<DataFile.Column> columns;

  private KeySearch.Key key = new KeySearch.Key(List.of(), "");

  FileEntity(Statement.Copy copy, DataFile data) {
    this.copy = copy;
    this.data = data;
    Multiset<String> headers =
        HashMultiset.create(
            data.columns().stream().map(each -> Strings.nullToEmpty(each.header())).toList());
    // COPY finds a column by its header, and takes only the first without one.
    this.columns =
        data.columns().stream()
            .filter(
                each ->
                    each.header() == null
                        || (each.header().isEmpty()
                            ? each.equals(data.columns().get(0))
                            : headers.count(each.header()) == 1))
            .toList();
    this.profile = new Profile(data, Lists.transform(columns, DataFile.Column::field));
  }

  Name name() {
    return copy.family().name();
  }

  /** Returns no fields if a record goes by its number. */
  List<ColumnProfile> key() {
    return key.fields();
  }

  String keyReason() {
    return key.reason();
  }

  void findKey(Predicate<Name> isShared) {
    List<Name> given =
        data.key().isEmpty() && isNumbered() ? data.flat().identityNames() : data.key();
    given.forEach(data.flat()::field);
    key =
        given.isEmpty()
            ? new KeySearch(profile, isShared).find()
            : new KeySearch.Key(
                given.stream()
                    .flatMap(
                        name -> profile.columns.stream().filter(each -> each.name().equals(name)))
                    .toList(),
                "as the options say");
  }

  private boolean isNumbered() {
    return !data.flat().has(FromItem.RECORD_NUMBER);
  }
}
