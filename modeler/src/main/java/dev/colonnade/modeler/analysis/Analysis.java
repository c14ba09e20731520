package dev.colonnade.modeler.analysis;

import com.google.common.collect.SetMultimap;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.modeler.cost.Bill;
import dev.colonnade.modeler.cost.FanOut;
import dev.colonnade.modeler.cost.Statistics;
import dev.colonnade.schema.QualifiedName;
import java.util.List;
import java.util.Map;

/**
 * What a review knows of a model, apart from its faults.
 *
 * @param subjects the families and views, with their sizes
 * @param servedBy for each query that is served, the family or view that answers it
 * @param tablesRead for each of those, all the families and views that it reads
 * @param fanOuts from each source of each view
 */
public record Analysis(
    BoundModel model,
    Statistics statistics,
    List<Subject> subjects,
    Map<Query, QualifiedName> servedBy,
    SetMultimap<Query, QualifiedName> tablesRead,
    List<FanOut> fanOuts,
    Bill bill) {}
