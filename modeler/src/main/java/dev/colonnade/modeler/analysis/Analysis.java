package dev.colonnade.modeler.analysis;

import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.schema.QualifiedName;
import java.util.List;
import java.util.Map;

/**
 * What a review knows of a model, apart from its faults.
 *
 * @param subjects the families and views, with their sizes
 * @param servedBy for each query that is served, the family or view that answers it
 */
public record Analysis(
    BoundModel model, List<Subject> subjects, Map<Query, QualifiedName> servedBy) {}
