package dev.colonnade.modeler.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import com.google.common.collect.Table;
import com.google.common.graph.Traverser;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.TreeScanner;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * Works out, with no class path, what is known of the strings in some Java files before they run.
 */
final class JavaStrings {
  /**
   * A part of a string.
   *
   * @param text null if it is known only at run time
   * @param literal where it is written, if that is in the expression itself
   */
  record Piece(@Nullable String text, @Nullable Tree literal) {
    static final Piece UNKNOWN = new Piece(null, null);
  }

  /** A variable that has an initializer, and is never assigned again. */
  private record Constant(ExpressionTree value, TreePath path) {}

  private static final int DEEPEST = 32;

  /** By the simple name of their class, or by their block; and by their own name. */
  private final Table<Object, String, Optional<Constant>> variables = HashBasedTable.create();

  /** By simple names. */
  private final SetMultimap<String, String> supertypes = LinkedHashMultimap.create();

  /** Notes the variables of a file. */
  void declare(CompilationUnitTree file) {
    Set<String> assigned = new HashSet<>();
    new TreeScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void scan(@Nullable Tree tree, @Nullable Void none) {
        Tree target =
            tree instanceof AssignmentTree plain
                ? plain.getVariable()
                : tree instanceof CompoundAssignmentTree more ? more.getVariable() : null;
        Optional.ofNullable(target).map(JavaStrings::lastNameOf).ifPresent(assigned::add);
        return super.scan(tree, null);
      }
    }.scan(file, null);
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void visitClass(ClassTree type, @Nullable Void none) {
        Stream.concat(
                Stream.ofNullable(type.getExtendsClause()), type.getImplementsClause().stream())
            .map(each -> each instanceof ParameterizedTypeTree generic ? generic.getType() : each)
            .flatMap(each -> Stream.ofNullable(lastNameOf(each)))
            .forEach(each -> supertypes.put(type.getSimpleName().toString(), each));
        return super.visitClass(type, null);
      }

      @Override
      public @Nullable Void visitVariable(VariableTree variable, @Nullable Void none) {
        Tree scope = getCurrentPath().getParentPath().getLeaf();
        String name = variable.getName().toString();
        boolean isFinal =
            variable.getModifiers().getFlags().contains(Modifier.FINAL)
                || scope.getKind() == Tree.Kind.INTERFACE;
        // A field that is not final may be set from anywhere.
        boolean isFixed =
            variable.getInitializer() != null
                && (isFinal || (!(scope instanceof ClassTree) && !assigned.contains(name)));
        Optional<Constant> value =
            isFixed
                ? Optional.of(new Constant(variable.getInitializer(), getCurrentPath()))
                : Optional.empty();
        variables.put(scope, name, value);
        if (scope instanceof ClassTree type) {
          variables
              .row(type.getSimpleName().toString())
              .merge(name, value, (one, other) -> Optional.empty());
        }
        return super.visitVariable(variable, null);
      }
    }.scan(file, null);
  }

  static @Nullable String lastNameOf(Tree tree) {
    return tree instanceof IdentifierTree plain
        ? plain.getName().toString()
        : tree instanceof MemberSelectTree member ? member.getIdentifier().toString() : null;
  }

  /** Returns whether a variable keeps the value that it is declared with. */
  boolean isConstant(TreePath variable) {
    return requireNonNull(
            variables.get(
                variable.getParentPath().getLeaf(),
                ((VariableTree) variable.getLeaf()).getName().toString()))
        .isPresent();
  }

  /** Returns the parts of an expression. */
  List<Piece> piecesOf(ExpressionTree value, TreePath at) {
    return piecesOf(value, at, 0).toList();
  }

  private Stream<Piece> piecesOf(ExpressionTree value, TreePath at, int depth) {
    if (value instanceof LiteralTree literal && literal.getValue() != null) {
      return Stream.of(new Piece(literal.getValue().toString(), depth == 0 ? literal : null));
    } else if (value instanceof ParenthesizedTree inner) {
      return piecesOf(inner.getExpression(), at, depth);
    } else if (value instanceof BinaryTree sum && sum.getKind() == Tree.Kind.PLUS) {
      return Stream.concat(
          piecesOf(sum.getLeftOperand(), at, depth), piecesOf(sum.getRightOperand(), at, depth));
    }
    return constantOf(value, at)
        .filter(unused -> depth < DEEPEST)
        .map(constant -> piecesOf(constant.value, constant.path, depth + 1))
        .orElse(Stream.of(Piece.UNKNOWN));
  }

  /** Returns the declaration of the constant that an expression names, if it names one. */
  Optional<Tree> declarationOf(ExpressionTree name, TreePath at) {
    return constantOf(name, at).map(constant -> constant.path.getLeaf());
  }

  private Optional<Constant> constantOf(ExpressionTree value, TreePath at) {
    String name = lastNameOf(value);
    if (name == null) {
      return Optional.empty();
    }
    Stream<@Nullable Object> scopes =
        value instanceof MemberSelectTree member
            ? Stream.of(lastNameOf(member.getExpression()))
            : Stream.concat(
                Streams.stream(at),
                at.getCompilationUnit().getImports().stream()
                    .filter(
                        each ->
                            each.isStatic()
                                && List.of(name, "*")
                                    .contains(lastNameOf(each.getQualifiedIdentifier())))
                    .map(
                        each ->
                            lastNameOf(
                                ((MemberSelectTree) each.getQualifiedIdentifier())
                                    .getExpression())));
    return scopes
        .filter(Objects::nonNull)
        .flatMap(this::withSupertypes)
        .map(scope -> variables.get(scope, name))
        .filter(Objects::nonNull)
        .findFirst()
        .flatMap(found -> found);
  }

  /** Returns a scope and, if it is a class or the name of one, those that it inherits from. */
  private Stream<Object> withSupertypes(Object scope) {
    Object name = scope instanceof ClassTree type ? type.getSimpleName().toString() : scope;
    return name instanceof String own
        ? Stream.concat(
            Stream.of(scope),
            Streams.stream(Traverser.<String>forGraph(supertypes::get).breadthFirst(own)).skip(1))
        : Stream.of(scope);
  }
}
