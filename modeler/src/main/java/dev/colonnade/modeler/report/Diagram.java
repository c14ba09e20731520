package dev.colonnade.modeler.report;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Boxes and the arrows between them, as yet with no positions. Two boxes may look the same. */
record Diagram(Map<Object, Box> boxes, List<Arrow> arrows) {
  /**
   * An arrow between the boxes that have these keys.
   *
   * @param style its class in the style sheet
   * @param label may be empty
   */
  record Arrow(Object from, Object to, String style, String label) {}

  /** Returns the family or entity that was declared first. */
  Box first() {
    return boxes.values().iterator().next();
  }

  /** Splits it where no arrow crosses, so that the parts can flow on a page of any width. */
  List<Diagram> connectedParts() {
    MutableGraph<Object> graph = GraphBuilder.undirected().allowsSelfLoops(true).build();
    boxes.keySet().forEach(graph::addNode);
    arrows.forEach(arrow -> graph.putEdge(arrow.from(), arrow.to()));
    List<Diagram> parts = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    for (Object key : boxes.keySet()) {
      if (!seen.contains(key)) {
        Set<Object> part = Graphs.reachableNodes(graph, key);
        seen.addAll(part);
        parts.add(
            new Diagram(
                ImmutableMap.copyOf(Maps.filterKeys(boxes, part::contains)),
                arrows.stream().filter(arrow -> part.contains(arrow.from())).toList()));
      }
    }
    return parts;
  }
}
