package dev.colonnade.modeler.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import org.jspecify.annotations.Nullable;

/**
 * Finds the CQL in Java sources. A string is taken for a statement if it starts as one, and its
 * file imports from a package of Cassandra, or it is a constant that such a file names. What is
 * known only at run time becomes a placeholder, so that its statement is not judged.
 */
final class JavaSources {
  private static final Pattern IMPORT = Pattern.compile("\\b(cassandra|datastax|scylladb)\\.");
  private static final Pattern OTHER_DATABASE =
      Pattern.compile("java\\.sql\\.(Connection|\\w*Statement)|\\.(jdbc|jpa|persistence)\\.");
  private static final Pattern DATA =
      Pattern.compile(
          "(?is)\\s*(select\\s.*\\sfrom\\s|insert\\s+into\\s|update\\s+\\S+\\s+(set|using)\\s|delete\\s(.*\\s)?from\\s|begin\\s+(\\w+\\s+)?batch\\b).*");
  private static final Pattern SCHEMA =
      Pattern.compile(
          "(?is)\\s*create\\s+(keyspace|table|type|(custom\\s+)?index|materialized)\\s.*");

  private static final Pattern KEYSPACE = Pattern.compile("(?i)\\s*create\\s+keyspace");

  /** The columns of a table are known, though its options are not. */
  private static final Pattern OPEN_OPTIONS =
      Pattern.compile("(?is)(\\s*create\\s+table\\s[^$]*\\))\\s*(with\\b[^$]*)?\\$\\{runtime}");

  /** Their arguments are words for people. */
  private static final Pattern MESSAGE =
      Pattern.compile(
          "trace|debug|info|warn|warning|error|severe|print.*|.*Exception|.*Error|ApiOperation|Operation|Schema|DisplayName");

  /**
   * They make a longer string of their arguments, or another of the one that they are called on.
   */
  private static final Pattern BUILDER =
      Pattern.compile(
          "append|concat|join|format|formatted|replace.*|StringBuilder|StringBuffer|StringJoiner");

  /** Spring Data fills these in itself, so a name may be one that CQL reserves. */
  private static final Pattern SPRING_MARKER =
      Pattern.compile("('[^']*')|\\?\\d+|[?:]#\\{[^}]*}|(?<![\\w'\"]):[a-zA-Z]\\w*");

  /** The parser would make one literal of several, which then had one line. */
  private static final ImmutableList<String> OPTIONS =
      ImmutableList.of("-proc:none", "-XDallowStringFolding=false");

  private static final CharMatcher SEPARATOR =
      CharMatcher.whitespace().or(CharMatcher.anyOf(",()?"));

  private static final String UNKNOWN = "${runtime}";

  /** A string, and whether it is only the beginning or the pattern of a statement. */
  private record Found(TreePath path, List<JavaStrings.Piece> pieces, boolean isPart) {
    String text() {
      return pieces.stream()
          .map(piece -> requireNonNullElse(piece.text(), UNKNOWN))
          .collect(joining());
    }
  }

  private final JavaStrings strings = new JavaStrings();
  private final SourcePositions positions;
  private final List<Found> found = new ArrayList<>();

  /** How the constants are used. */
  private enum Use {
    /** A file that uses Cassandra names it. */
    NAMED,
    WHOLE,
    /** It is part of a longer statement that is found. */
    IN_STATEMENT,
    /** It is part of some other string. */
    IN_OTHER
  }

  private final SetMultimap<Tree, Use> uses = HashMultimap.create();

  private JavaSources(SourcePositions positions) {
    this.positions = positions;
  }

  /**
   * Returns a script for each file that has CQL. A file that does not compile is read as far as it
   * can be.
   *
   * @param makesSchema whether their CREATEs count, which then come first, in scripts of their own
   */
  static List<Source> cqlIn(List<Path> files, boolean makesSchema, JavaCompiler compiler) {
    List<JavaText> texts = files.stream().map(JavaText::new).toList();
    try (StandardJavaFileManager manager =
        compiler.getStandardFileManager(ignored -> {}, null, UTF_8)) {
      JavacTask task =
          (JavacTask) compiler.getTask(null, manager, ignored -> {}, OPTIONS, null, texts);
      List<CompilationUnitTree> units = ImmutableList.copyOf(task.parse());
      JavaSources all = new JavaSources(Trees.instance(task).getSourcePositions());
      units.forEach(all.strings::declare);
      units.forEach(all::search);
      return Stream.of(SCHEMA, DATA)
          .skip(makesSchema ? 0 : 1)
          .flatMap(kind -> units.stream().flatMap(unit -> all.scriptOf(unit, kind).stream()))
          .toList();
    } catch (IOException e) {
      throw new InvalidInputException("cannot read the Java sources: " + Wording.reason(e));
    }
  }

  private static boolean usesCassandra(CompilationUnitTree unit) {
    String imports = Joiner.on("").join(unit.getImports());
    return IMPORT.matcher(imports).find()
        && (imports.contains("Session;") || !OTHER_DATABASE.matcher(imports).find());
  }

  private void search(CompilationUnitTree unit) {
    boolean usesCassandra = usesCassandra(unit);
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void scan(@Nullable Tree tree, @Nullable Void none) {
        if (tree instanceof ExpressionTree value) {
          TreePath path = new TreePath(getCurrentPath(), value);
          Tree parent = getCurrentPath().getLeaf();
          boolean isOperand =
              parent.getKind() == Tree.Kind.PLUS || parent instanceof ParenthesizedTree;
          boolean isPart =
              BUILDER.matcher(userOf(path)).matches() || parent instanceof CompoundAssignmentTree;
          Tree constant = strings.declarationOf(value, path).orElse(null);
          if (constant != null) {
            uses.put(constant, useAt(path, isOperand, isPart));
            if (usesCassandra) {
              uses.put(constant, Use.NAMED);
            }
          }
          if (!isOperand
              && JavaStrings.lastNameOf(value) == null
              && !MESSAGE.matcher(userOf(path)).matches()) {
            Found string =
                new Found(path, strings.piecesOf(value, path), isPart || isChangedLater(path));
            if (DATA.matcher(string.text()).matches() || SCHEMA.matcher(string.text()).matches()) {
              found.add(string);
            }
          }
        }
        return super.scan(tree, null);
      }
    }.scan(new TreePath(unit), null);
  }

  /** The scan goes from the top, so a statement that has an operand is the last that was found. */
  private Use useAt(TreePath name, boolean isOperand, boolean isPart) {
    if (isOperand
        && !found.isEmpty()
        && Iterables.contains(name, Iterables.getLast(found).path.getLeaf())) {
      return Use.IN_STATEMENT;
    }
    return isOperand || isPart ? Use.IN_OTHER : Use.WHOLE;
  }

  /**
   * Returns the name of the method, the class or the annotation that is given a value, or is called
   * on it.
   */
  private static String userOf(TreePath value) {
    Tree parent = value.getParentPath().getLeaf();
    Tree user =
        parent instanceof MethodInvocationTree call
            ? call.getMethodSelect()
            : parent instanceof NewClassTree made
                ? made.getIdentifier()
                : annotationOf(value).map(AnnotationTree::getAnnotationType).orElse(parent);
    return Strings.nullToEmpty(JavaStrings.lastNameOf(user));
  }

  private static Optional<AnnotationTree> annotationOf(TreePath value) {
    return Streams.stream(value)
        .limit(3)
        .filter(AnnotationTree.class::isInstance)
        .map(AnnotationTree.class::cast)
        .findFirst();
  }

  private boolean isChangedLater(TreePath value) {
    Tree parent = value.getParentPath().getLeaf();
    return parent instanceof VariableTree
        ? !strings.isConstant(value.getParentPath())
        : parent instanceof AssignmentTree && annotationOf(value).isEmpty();
  }

  private Optional<Source> scriptOf(CompilationUnitTree unit, Pattern kind) {
    StringBuilder script = new StringBuilder();
    for (Found each : found) {
      Tree holder = each.path.getParentPath().getLeaf();
      if (each.path.getCompilationUnit().equals(unit)
          && kind.matcher(each.text()).matches()
          && (usesCassandra(unit) || uses.containsEntry(holder, Use.NAMED))) {
        Set<Use> used = uses.get(holder);
        boolean isExtended =
            !used.contains(Use.WHOLE)
                && (used.contains(Use.IN_STATEMENT) || used.contains(Use.IN_OTHER));
        boolean isPart = each.isPart || isExtended;
        // A keyspace that is named at run time would put all the tables in doubt, as would the
        // start of a CREATE. The start of another statement is judged where that is whole.
        boolean saysNothing =
            KEYSPACE.matcher(each.text()).lookingAt()
                ? isPart || each.text().contains(UNKNOWN)
                : isExtended && (kind == SCHEMA || !used.contains(Use.IN_OTHER));
        if (!saysNothing) {
          append(each, isPart, script);
        }
      }
    }
    if (script.isEmpty()) {
      return Optional.empty();
    }
    Source source = Source.of(unit.getSourceFile().getName(), script.toString());
    if (script.indexOf("\uFFFD") >= 0) {
      int at = script.codePointCount(0, script.indexOf("\uFFFD"));
      throw new Place(source, at, at + 1).error("this is not UTF-8 text", "save the file as UTF-8");
    }
    return Optional.of(source);
  }

  private void append(Found statement, boolean isPart, StringBuilder script) {
    CompilationUnitTree unit = statement.path.getCompilationUnit();
    Optional<AnnotationTree> annotation = annotationOf(statement.path);
    moveTo(statement.path.getLeaf(), unit, script);
    int start = script.length();
    for (JavaStrings.Piece piece : statement.pieces) {
      String text = requireNonNullElse(piece.text(), UNKNOWN);
      boolean isBetweenWords =
          script.length() == start
              || SEPARATOR.matches(script.charAt(script.length() - 1))
              || SEPARATOR.indexIn(text) == 0;
      if (piece.literal() != null && isBetweenWords) {
        moveTo(piece.literal(), unit, script);
      }
      // Only a text block has its lines in the file too.
      boolean keepsLines = piece.literal() != null && isTextBlock(piece.literal(), unit);
      script.append(keepsLines ? text : text.replaceAll("(--|//)[^\\n']*\\n|\\R", " "));
    }
    String text =
        CharMatcher.whitespace().or(CharMatcher.is(';')).trimTrailingFrom(script.substring(start));
    Matcher table = OPEN_OPTIONS.matcher(text);
    text = table.matches() ? table.group(1) : text;
    boolean filters =
        annotation
                .filter(each -> each.toString().matches("(?s).*allowFiltering\\s*=\\s*true.*"))
                .isPresent()
            && !text.matches("(?is).*allow\\s+filtering");
    boolean isOpen = isPart || text.contains(UNKNOWN) || !isClosed(text);
    script.replace(
        start,
        script.length(),
        isOpen
            ? beginningOf(text)
            : (annotation.isPresent() && !isOfMapper(unit) ? withPlainMarkers(text) : text)
                + (filters ? " ALLOW FILTERING" : ""));
    script.append(
        script.substring(script.lastIndexOf("\n") + 1).matches(".*(--|//).*") ? "\n;" : ";");
  }

  /** The driver's mapper sends a query as it is written. */
  private static boolean isOfMapper(CompilationUnitTree unit) {
    return unit.getImports().toString().contains(".driver.api.mapper.");
  }

  /** Everything after a marker keeps its place. */
  private static String withPlainMarkers(String query) {
    return SPRING_MARKER
        .matcher(query)
        .replaceAll(
            each -> each.group(1) != null ? "$1" : Strings.padEnd("?", each.group().length(), ' '));
  }

  /** A quote or a comment that is left open would swallow the statements after it. */
  private static boolean isClosed(String text) {
    return !Pattern.compile("['\"]|/\\*|\\$\\$")
        .matcher(
            text.replaceAll(
                "(?s)'[^']*'|\"[^\"]*\"|/\\*.*?\\*/|\\$\\$.*?\\$\\$|(--|//)[^\\n]*", ""))
        .find();
  }

  private static String beginningOf(String text) {
    return text.replaceFirst("(?s)(\\s*\\w+).*", "$1 ") + UNKNOWN;
  }

  private boolean isTextBlock(Tree literal, CompilationUnitTree unit) {
    return lineOf(positions.getEndPosition(unit, literal), unit)
            > lineOf(positions.getStartPosition(unit, literal), unit)
        && textOf(unit).startsWith("\"\"\"", (int) positions.getStartPosition(unit, literal));
  }

  private static String textOf(CompilationUnitTree unit) {
    try {
      return unit.getSourceFile().getCharContent(/* ignoreEncodingErrors= */ true).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long lineOf(long position, CompilationUnitTree unit) {
    return unit.getLineMap().getLineNumber(position);
  }

  /** Pads the script to where the text of a literal starts in the file, unless it is past that. */
  private void moveTo(Tree literal, CompilationUnitTree unit, StringBuilder script) {
    long start = positions.getStartPosition(unit, literal);
    boolean isBlock = isTextBlock(literal, unit);
    long lines = lineOf(start, unit) + (isBlock ? 1 : 0) - 1 - CharMatcher.is('\n').countIn(script);
    script.append("\n".repeat((int) Math.max(0, lines)));
    long column = isBlock ? 0 : start - unit.getLineMap().getStartPosition(lineOf(start, unit)) + 1;
    script.append(
        " ".repeat((int) Math.max(0, column - (script.length() - script.lastIndexOf("\n") - 1))));
  }
}
