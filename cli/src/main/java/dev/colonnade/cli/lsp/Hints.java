package dev.colonnade.cli.lsp;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.colonnade.cql.CqlName;
import dev.colonnade.cql.CqlSchema;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.syntax.Completion;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.formats.Copier;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.analysis.Analysis;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.cost.Bill;
import dev.colonnade.modeler.cost.Cost;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.QualifiedName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;

/** What an editor shows at the cursor. */
final class Hints {
  private Hints() {}

  /**
   * For a statement, its cost; and for the name of a table, its size. It is plain text, as it has
   * the user's names.
   */
  static Optional<Hover> hoverAt(Position position, OpenFile file) {
    Review review = file.review;
    if (review == null) {
      return Optional.empty();
    }
    int offset = file.offsetOf(position);
    String word =
        file.text
            .substring(startOfWord(offset, file.text))
            .replaceFirst("(?s)[^\\p{L}\\p{N}_].*", "");
    Analysis analysis = review.analysis();
    int[] span = file.statementAt(offset);
    Set<String> here =
        Stream.concat(
                analysis.model().queries().stream()
                    .map(query -> Map.entry(query.label(), query.statement().place())),
                analysis.model().writes().stream()
                    .map(write -> Map.entry(write.label(), write.statement().place())))
            .filter(
                each ->
                    file.isHere(each.getValue())
                        && offset >= span[0]
                        && file.offsetOf(each.getValue().start()) == span[0])
            .map(Map.Entry::getKey)
            .collect(toImmutableSet());
    String text =
        Stream.concat(
                analysis.subjects().stream()
                    .filter(each -> each.name().name().toString().equalsIgnoreCase(word))
                    .map(each -> sizeOf(each, analysis)),
                analysis.bill().statements().stream()
                    .filter(
                        line -> here.contains(line.name()) || line.name().equalsIgnoreCase(word))
                    .map(Hints::costOf))
            .collect(joining("\n\n"));
    return text.isEmpty()
        ? Optional.empty()
        : Optional.of(new Hover(new MarkupContent(MarkupKind.PLAINTEXT, text)));
  }

  private static int startOfWord(int offset, String text) {
    return CharMatcher.forPredicate(c -> !Character.isLetterOrDigit(c) && c != '_')
            .lastIndexIn(text.substring(0, offset))
        + 1;
  }

  private static String sizeOf(Subject table, Analysis analysis) {
    String row =
        table.estimate().isUnbounded()
            ? "a row grows for ever"
            : table.cellsPerRow().isEmpty()
                ? "an EXPECT would give the size of a row"
                : "a row has up to "
                    + Wording.count(table.cellsPerRow().getAsLong(), "cell")
                    + " and "
                    + Bill.formatBytes((double) table.bytesPerRow().orElseThrow());
    double bytes = analysis.statistics().bytesOf(table.name());
    return table.name().name()
        + ": "
        + row
        + (Double.isFinite(bytes) ? "; " + Bill.formatBytes(bytes) + " in all" : "");
  }

  private static String costOf(Bill.Line line) {
    Cost cost = line.work().cost();
    return "%s, on a cluster: partitions read %s, records read %s, records written %s, commits %s\nin %s"
        .formatted(
            line.name(),
            Bill.format(cost.partitionsRead()),
            Bill.format(cost.recordsRead()),
            Bill.format(cost.recordsWritten()),
            Bill.format(cost.commits()),
            Wording.list(
                line.work().byTable().keySet().stream().map(QualifiedName::name).toList()));
  }

  static List<CompletionItem> completionsAt(Position position, OpenFile file) {
    int cursor = file.offsetOf(position);
    Model model = file.review == null ? Model.parse("") : file.review.model();
    Completion found =
        file.dialect == Dialect.DDL
            ? Completion.at(file.text, cursor, new Scope(model.schema(), null), Copier.OPTIONS)
            : namesInCql(cursor, file, model.bound().parsed().cql().schema());
    Range typed = new Range(file.positionOf(found.start()), position);
    return found.words().stream()
        .map(
            word -> {
              CompletionItem item = new CompletionItem(word);
              item.setTextEdit(Either.forLeft(new TextEdit(typed, word)));
              return item;
            })
        .toList();
  }

  /**
   * Returns the tables where one must come, and otherwise the columns of those that the statement
   * names, or of all.
   */
  private static Completion namesInCql(int cursor, OpenFile file, CqlSchema schema) {
    int start = startOfWord(cursor, file.text);
    int[] span = file.statementAt(cursor);
    Set<String> words =
        ImmutableSet.copyOf(
            Splitter.onPattern("\\W+")
                .split(Ascii.toLowerCase(file.text.substring(span[0], span[1]))));
    List<CqlTable> named =
        schema.tables().stream()
            .filter(table -> words.contains(Ascii.toLowerCase(table.name().stored())))
            .toList();
    Stream<CqlName> names =
        file.text
                .substring(Math.min(span[0], start), start)
                .matches("(?is).*\\b(from|into|update|table|truncate)\\s+(\\w+\\.)?")
            ? schema.tables().stream().map(CqlTable::name)
            : (named.isEmpty() ? schema.tables() : named)
                .stream().flatMap(table -> table.columns().keySet().stream());
    String typed = file.text.substring(start, cursor);
    return new Completion(
        start,
        names
            .map(CqlName::toString)
            .filter(name -> name.regionMatches(true, 0, typed, 0, typed.length()))
            .distinct()
            .toList(),
        false);
  }
}
