package dev.colonnade.cli.shell;

import com.google.common.base.CharMatcher;
import dev.colonnade.ddl.syntax.Lexeme;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Colours statements as they are typed. */
final class Highlighting implements Highlighter {
  private static final CharMatcher CONTROL =
      CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\n\t"));

  /** Marks a match in the history and a selected region, and spells out control characters. */
  private final Highlighter plain = new DefaultHighlighter();

  @Override
  public AttributedString highlight(LineReader reader, String input) {
    if (input.startsWith(".")
        || reader.getSearchTerm() != null
        || reader.getRegionActive() != LineReader.RegionType.NONE
        || CONTROL.matchesAnyOf(input)) {
      return plain.highlight(reader, input);
    }
    AttributedStringBuilder styled = new AttributedStringBuilder();
    int end = 0;
    for (Lexeme lexeme : Lexeme.allIn(input)) {
      styled.append(input, end, lexeme.start()).styled(styleOf(lexeme.kind()), lexeme.text());
      end = lexeme.end();
    }
    return styled.append(input, end, input.length()).toAttributedString();
  }

  private static AttributedStyle styleOf(Lexeme.Kind kind) {
    return switch (kind) {
      case KEYWORD -> AttributedStyle.BOLD.foreground(AttributedStyle.CYAN);
      case TEXT -> AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
      case CONSTANT -> AttributedStyle.DEFAULT.foreground(AttributedStyle.MAGENTA);
      case COMMENT -> AttributedStyle.DEFAULT.faint();
      case NAME, SIGN -> AttributedStyle.DEFAULT;
    };
  }
}
