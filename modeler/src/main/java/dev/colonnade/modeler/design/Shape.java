package dev.colonnade.modeler.design;

import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row key and a column name, before it is settled whether they are a family's or a view's. */
record Shape(List<Name> key, @Nullable Bucket bucket, List<ViewSchema.Part> name) {

  Shape {
    key = List.copyOf(key);
    name = List.copyOf(name);
  }

  List<Name> identity() {
    return Stream.concat(key.stream(), name.stream().map(ViewSchema.Part::field)).toList();
  }

  /** Returns this shape with those of {@code parts} that it lacks at the end of its name. */
  Shape then(List<ViewSchema.Part> parts) {
    List<ViewSchema.Part> longer = new ArrayList<>(name);
    Set<Name> present = new HashSet<>(identity());
    parts.stream().filter(part -> present.add(part.field())).forEach(longer::add);
    return new Shape(key, bucket, longer);
  }

  /** Returns this shape with its row key in the order that these fields have. */
  Shape withKeyAsIn(List<Name> fields) {
    return new Shape(
        key.stream().sorted(Comparator.comparingInt(fields::indexOf)).toList(), bucket, name);
  }

  Shape thenFields(List<Name> fields) {
    return then(Lists.transform(fields, field -> new ViewSchema.Part(field, Direction.ASC)));
  }

  /** Returns it as a view that copies these fields, or with null all. */
  ViewSchema asView(QualifiedName viewName, QualifiedName family, @Nullable List<Name> copied) {
    return new ViewSchema(
        viewName,
        family,
        Lists.transform(key, field -> new ViewSchema.Part(field, Direction.ASC)),
        bucket,
        name,
        0,
        copied);
  }

  /** Returns how it would lay out all the fields of {@code records}. */
  FamilySchema over(FamilySchema records) {
    return over(records, null);
  }

  FamilySchema over(FamilySchema records, @Nullable List<Name> copied) {
    QualifiedName trial = new QualifiedName(Schema.SYSTEM, Name.of("trial"));
    return asView(trial, records.name(), copied).schemaOver(records);
  }
}
