package dev.colonnade.modeler.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the page calls each family, view, entity and finding, and where it shows it. */
final class Index {
  /**
   * A place on the page.
   *
   * @param id is made of a number, because a name may hold anything
   * @param tone the severity of the worst finding there, or empty
   */
  record Link(String id, String text, String tone) {}

  private final Map<QualifiedName, String> ids = new HashMap<>();
  private final Map<QualifiedName, String> entityIds = new HashMap<>();
  private final Set<Name> keyspaces = new LinkedHashSet<>();
  private final List<Finding> findings;
  private final ListMultimap<QualifiedName, Finding> findingsByFamily;

  Index(Review review) {
    review.analysis().subjects().forEach(subject -> add(subject.name(), "family-", ids));
    review
        .analysis()
        .model()
        .entities()
        .forEach(entity -> add(entity.name(), "entity-", entityIds));
    findings = review.findings();
    findingsByFamily =
        Multimaps.index(
            Iterables.filter(findings, each -> each.family() != null),
            each -> requireNonNull(each.family()));
  }

  private void add(QualifiedName name, String prefix, Map<QualifiedName, String> to) {
    to.put(name, prefix + (to.size() + 1));
    keyspaces.add(name.keyspace());
  }

  Set<Name> keyspaces() {
    return keyspaces;
  }

  /** An entity may share its name with a family, and its findings are then the family's. */
  Link linkToEntity(QualifiedName name) {
    Link link = linkTo(name);
    return new Link(
        requireNonNull(entityIds.get(name)), link.text(), ids.containsKey(name) ? "" : link.tone());
  }

  Link linkTo(QualifiedName name) {
    return new Link(
        requireNonNull(ids.getOrDefault(name, entityIds.get(name))),
        (keyspaces.size() > 1 ? name : name.name()).toString(),
        // A review lists its errors first.
        findingsByFamily.get(name).stream().findFirst().map(Finding::severity).orElse(""));
  }

  Link linkTo(Finding finding) {
    return new Link(
        "finding-" + (findings.indexOf(finding) + 1),
        finding.code().toString(),
        finding.severity());
  }

  List<Link> findingsOn(QualifiedName name) {
    return findingsByFamily.get(name).stream().map(this::linkTo).toList();
  }
}
