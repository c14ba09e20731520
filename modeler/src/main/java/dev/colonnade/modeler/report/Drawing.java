package dev.colonnade.modeler.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.core.RecursiveGraphLayoutEngine;
import org.eclipse.elk.core.math.ElkPadding;
import org.eclipse.elk.core.options.CoreOptions;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.util.ElkUtil;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkLabel;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** A diagram as ELK lays it out, in pixels. */
record Drawing(int width, int height, List<Placed> boxes, List<Route> routes) {
  record Placed(int x, int y, Box box) {}

  /** An arrow, through {@code points} in SVG's notation. */
  record Route(String style, String points, List<Box.Text> texts) {}

  /** The room that the style sheet gives a drawing on a wide screen. */
  private static final int PAGE_WIDTH = 1120;

  private static final int LABEL_HEIGHT = 14;
  private static final int LONGEST_LABEL = 24;

  /** Draws downward, as is customary, unless that is too wide and drawing across is narrower. */
  static Drawing of(Diagram diagram) {
    Drawing down = of(diagram, Direction.DOWN);
    if (down.width() <= PAGE_WIDTH) {
      return down;
    }
    Drawing across = of(diagram, Direction.RIGHT);
    return across.width() < down.width() ? across : down;
  }

  private static Drawing of(Diagram diagram, Direction direction) {
    ElkNode graph = ElkGraphUtil.createGraph();
    graph.setProperty(CoreOptions.ALGORITHM, LayeredOptions.ALGORITHM_ID);
    graph.setProperty(CoreOptions.DIRECTION, direction);
    graph.setProperty(CoreOptions.PADDING, new ElkPadding(2));
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 30.0);
    graph.setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 16.0);
    Map<Object, ElkNode> nodes = new HashMap<>();
    Map<ElkNode, Box> boxes = new LinkedHashMap<>();
    diagram
        .boxes()
        .forEach(
            (key, box) -> {
              ElkNode node = ElkGraphUtil.createNode(graph);
              node.setDimensions(box.width(), box.height());
              nodes.put(key, node);
              boxes.put(node, box);
            });
    Map<ElkEdge, Diagram.Arrow> arrows = new LinkedHashMap<>();
    for (Diagram.Arrow arrow : diagram.arrows()) {
      ElkEdge edge = ElkGraphUtil.createSimpleEdge(nodes.get(arrow.from()), nodes.get(arrow.to()));
      if (!arrow.label().isEmpty()) {
        ElkGraphUtil.createLabel(arrow.label(), edge)
            .setDimensions(Box.widthOf(labelOf(arrow)), LABEL_HEIGHT);
      }
      arrows.put(edge, arrow);
    }
    new RecursiveGraphLayoutEngine().layout(graph, new NullElkProgressMonitor());
    List<Placed> placed = new ArrayList<>();
    boxes.forEach(
        (node, box) -> placed.add(new Placed(round(node.getX()), round(node.getY()), box)));
    List<Route> routes = new ArrayList<>();
    arrows.forEach((edge, arrow) -> routes.add(routeOf(edge, arrow)));
    return new Drawing(round(graph.getWidth()), round(graph.getHeight()), placed, routes);
  }

  private static Route routeOf(ElkEdge edge, Diagram.Arrow arrow) {
    List<Box.Text> texts = new ArrayList<>();
    for (ElkLabel label : edge.getLabels()) {
      int baseline = round(label.getY() + 0.8 * LABEL_HEIGHT);
      texts.add(new Box.Text("type", round(label.getX()), baseline, labelOf(arrow)));
    }
    String points =
        ElkUtil.createVectorChain(edge.getSections().get(0)).stream()
            .map(point -> round(point.x) + "," + round(point.y))
            .collect(joining(" "));
    return new Route(arrow.style(), points, texts);
  }

  private static Label labelOf(Diagram.Arrow arrow) {
    return Label.of(arrow.label(), LONGEST_LABEL);
  }

  private static int round(double pixels) {
    return (int) Math.round(pixels);
  }
}
