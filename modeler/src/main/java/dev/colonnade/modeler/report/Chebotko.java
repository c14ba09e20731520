package dev.colonnade.modeler.report;

import com.google.common.collect.ImmutableList;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.bound.Entity;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.modeler.cost.FanOut;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Chooses the boxes and arrows that show a model: queries, families, views and entities. */
record Chebotko(Review review, Index index) {
  /** Keeps an entity apart from a family of the same name. */
  private record EntityKey(QualifiedName name) {}

  Diagram diagram() {
    Map<Object, Box> boxes = new LinkedHashMap<>();
    List<Diagram.Arrow> arrows = new ArrayList<>();
    for (Subject subject : review.analysis().subjects()) {
      boxes.put(
          subject.name(),
          boxOf(subject.isView() ? Box.Role.VIEW : Box.Role.FAMILY, subject.layout()));
    }
    for (FanOut each : review.analysis().fanOuts()) {
      arrows.add(
          new Diagram.Arrow(
              each.source(), each.view(), "feeds", each.entries() == 1 ? "" : each.amount()));
    }
    for (Entity entity : review.analysis().model().entities()) {
      boxes.put(new EntityKey(entity.name()), boxOf(Box.Role.ENTITY, entity.shape()));
      for (Entity.Link link : entity.links()) {
        String alias = link.alias().equals(link.target().name()) ? "" : link.alias().toString();
        arrows.add(
            new Diagram.Arrow(
                new EntityKey(entity.name()), new EntityKey(link.target()), "references", alias));
      }
    }
    for (Query query : review.analysis().model().queries()) {
      boolean served = review.analysis().servedBy().containsKey(query);
      QualifiedName target = review.analysis().servedBy().getOrDefault(query, query.from());
      Index.Link link =
          new Index.Link(
              served ? index.linkTo(target).id() : "findings",
              query.label(),
              served ? "" : "error");
      boxes.put(query, new Box(Box.Role.QUERY, target.keyspace(), link, demandsOf(query.select())));
      arrows.add(
          new Diagram.Arrow(
              query,
              query.isOnEntity() ? new EntityKey(target) : target,
              served ? "reads" : "unserved",
              ""));
      review.analysis().tablesRead().get(query).stream()
          .filter(table -> !table.equals(target))
          .forEach(table -> arrows.add(new Diagram.Arrow(query, table, "reads", "")));
    }
    return new Diagram(boxes, arrows);
  }

  private Box boxOf(Box.Role role, FamilySchema layout) {
    return new Box(
        role,
        layout.name().keyspace(),
        role == Box.Role.ENTITY ? index.linkToEntity(layout.name()) : index.linkTo(layout.name()),
        ImmutableList.<MarkedField>builder()
            .addAll(MarkedField.ofKey(layout))
            .addAll(MarkedField.ofColumnName(layout))
            .addAll(
                MarkedField.ofValue(
                    layout,
                    role == Box.Role.ENTITY
                        ? Set.of()
                        : review.analysis().model().staticsOf(layout.name())))
            .build());
  }

  /** Returns the parts of a query that decide which key can serve it. */
  private static List<MarkedField> demandsOf(Select select) {
    return Stream.concat(
            select.where().stream().map(Printer::print),
            select.orderBy().stream()
                .map(
                    by ->
                        "by "
                            + Printer.print(by.value())
                            + (by.direction() == Direction.ASC ? " ↑" : " ↓")))
        .map(line -> new MarkedField(line, "", ""))
        .toList();
  }
}
