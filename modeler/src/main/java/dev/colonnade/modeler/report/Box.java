package dev.colonnade.modeler.report;

import com.google.common.base.Ascii;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * One box of a diagram: a heading over lines of monospaced text, in pixels from its own corner.
 *
 * @param link its heading, and where a click on it leads
 */
record Box(Role role, Name keyspace, Index.Link link, List<MarkedField> fields) {
  enum Role {
    QUERY,
    FAMILY,
    VIEW,
    ENTITY;

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  /** Text that the browser fits to {@code length}, so that its choice of font does not matter. */
  record Text(String style, int x, int y, Label label) {
    int length() {
      return widthOf(label);
    }
  }

  /** The advance of a character at the style sheet's 12px. */
  private static final double CHARACTER = 7.2;

  private static final int HEADING = 28;
  private static final int LINE = 18;
  private static final int PADDING = 10;
  private static final int GAP = 14;
  private static final int LONGEST_HEADING = 44;
  private static final int LONGEST_NAME = 34;
  private static final int LONGEST_TYPE = 28;

  static int widthOf(Label label) {
    return (int) Math.ceil(label.width() * CHARACTER);
  }

  int width() {
    int heading = widthOf(heading()) + GAP + widthOf(tag());
    return 2 * PADDING
        + Math.max(heading, column(Box::name) + column(Box::type) + column(Box::mark) - GAP);
  }

  boolean isEntity() {
    return role == Role.ENTITY;
  }

  int height() {
    return HEADING + (fields.isEmpty() ? 0 : fields.size() * LINE + PADDING);
  }

  List<Text> texts() {
    int right = width() - PADDING;
    int typeStart = PADDING + column(Box::name);
    int baseline = HEADING - PADDING;
    List<Text> texts = new ArrayList<>();
    texts.add(new Text("heading", PADDING, baseline, heading()));
    texts.add(new Text("tag", right - widthOf(tag()), baseline, tag()));
    baseline = HEADING;
    for (MarkedField field : fields) {
      baseline += LINE;
      String mark = field.mark().equals("K") ? "mark key" : "mark";
      texts.add(new Text(field.mark().isEmpty() ? "" : "strong", PADDING, baseline, name(field)));
      texts.add(new Text("type", typeStart, baseline, type(field)));
      texts.add(new Text(mark, right - widthOf(mark(field)), baseline, mark(field)));
    }
    texts.removeIf(text -> text.length() == 0);
    return texts;
  }

  /** Returns the room that one part of the lines takes, with the gap after it. */
  private int column(Function<MarkedField, Label> part) {
    int widest = fields.stream().map(part).mapToInt(Box::widthOf).max().orElse(0);
    return widest == 0 ? 0 : widest + GAP;
  }

  private Label heading() {
    return Label.of(link.text(), LONGEST_HEADING);
  }

  /** Says in words what the colours say. */
  private Label tag() {
    if (link.tone().isEmpty()) {
      return new Label(role == Role.VIEW ? "view" : "", "");
    }
    return switch (role) {
      case QUERY -> new Label("unserved", "");
      case VIEW -> new Label("view, " + link.tone(), "");
      case FAMILY, ENTITY -> new Label(link.tone(), "");
    };
  }

  private static Label name(MarkedField field) {
    return Label.of(field.name(), LONGEST_NAME);
  }

  private static Label type(MarkedField field) {
    return Label.of(field.type(), LONGEST_TYPE);
  }

  private static Label mark(MarkedField field) {
    return new Label(field.mark(), "");
  }
}
