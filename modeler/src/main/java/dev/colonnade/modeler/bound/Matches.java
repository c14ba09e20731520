package dev.colonnade.modeler.bound;

import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Estimates in how many joined rows of a SELECT one record is, if all pass its WHERE. */
public record Matches(Rel tree, Function<QualifiedName, Facts> factsOf) {
  /** Returns the average for the records of one of its tables, or NaN if too little is known. */
  public double of(FromItem table) {
    double product = 1;
    for (Reach.Hop fan : new Reach(tree, table).fans()) {
      product *= fan.table().map(item -> perKey(item, fan)).orElse(Double.NaN);
    }
    return Double.isNaN(product)
        ? referrerOf(table)
            .map(child -> Math.max(1, recordsOf(child) / recordsOf(table)))
            .orElse(Double.NaN)
        : product;
  }

  /** Returns the table that has one record for each of those rows, and leads to this by keys. */
  Optional<FromItem> referrerOf(FromItem table) {
    return new Reach(tree, table)
        .fans().stream()
            .flatMap(fan -> fan.table().stream())
            .filter(
                child -> {
                  Reach back = new Reach(tree, child);
                  return back.fans().isEmpty() && back.tables().anyMatch(table::equals);
                })
            .findFirst();
  }

  private double perKey(FromItem item, Reach.Hop fan) {
    if (fan.links().isEmpty()) {
      // A join on the elements of a collection is narrow, although no field is given.
      return tree.parts().anyMatch(Rel.Unnest.class::isInstance) ? Double.NaN : recordsOf(item);
    }
    double keys = valuesOf(fan.links());
    if (Double.isNaN(keys)) {
      keys = valuesOf(fan.links().stream().map(fan.keys()::get).toList());
    }
    double average = recordsOf(item) / keys;
    List<Name> identity = item.family().identityNames();
    List<Name> linked = fieldsOf(item, fan.links()).orElse(null);
    if (Double.isNaN(average) && linked != null && identity.containsAll(linked)) {
      // However many keys there are, each has every combination of the rest.
      return RowEstimate.totalValues(
          identity.stream().filter(field -> !linked.contains(field)).toList(),
          item.family(),
          factsOf.apply(item.family().name()));
    }
    return Math.max(1, average);
  }

  /** Returns how many combinations some values have, if they are fields of one table; else NaN. */
  private double valuesOf(List<Expr> values) {
    for (FromItem item : tree.items().toList()) {
      FamilySchema family = item.family();
      List<Name> fields = fieldsOf(item, values).orElse(null);
      if (fields != null) {
        return fields.containsAll(family.identityNames())
            ? recordsOf(item)
            : RowEstimate.totalValues(fields, family, factsOf.apply(family.name()));
      }
    }
    return Double.NaN;
  }

  private static Optional<List<Name>> fieldsOf(FromItem item, List<Expr> values) {
    return Optional.of(values.stream().flatMap(each -> item.fieldOf(each).stream()).toList())
        .filter(fields -> fields.size() == values.size());
  }

  private double recordsOf(FromItem item) {
    return RowEstimate.expectedRecords(item.family(), factsOf.apply(item.family().name()));
  }
}
