package dev.colonnade.modeler.generate;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Splitter;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeSpec;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.bind.StatementParameter;
import dev.colonnade.ddl.syntax.ParsedStatement;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Entity;
import dev.colonnade.query.Result;
import dev.colonnade.query.Session;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Makes the class for the named queries and writes of our own language. */
final class StoreMethods {
  static final String CLASS = "Queries";

  /** In characters, well below what a constant of Java may have. */
  private static final int LONGEST_LITERAL = 8000;

  private final Scope scope;
  private final ClassName self;
  private final TypeSpec.Builder type;
  private final JavaNames methods = new JavaNames();

  private StoreMethods(Schema schema, String packageName) {
    this.scope = new Scope(schema, null);
    this.self = ClassName.get(packageName, CLASS);
    this.type =
        TypeSpec.classBuilder(self)
            .addJavadoc("The named statements of a schema. Thread-safe.\n")
            .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
            .addField(Session.class, "session", Modifier.PRIVATE, Modifier.FINAL)
            .addMethod(
                MethodSpec.constructorBuilder()
                    .addJavadoc("Runs them in a session, which may be that of a transaction.\n")
                    .addModifiers(Modifier.PUBLIC)
                    .addParameter(Session.class, "session")
                    .addStatement("this.session = session")
                    .build())
            .addMethod(
                MethodSpec.methodBuilder("schema")
                    .addJavadoc(
                        "Returns the schema that they were checked against, for {@code"
                            + " Store.open}.\n")
                    .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                    .returns(Schema.class)
                    .addStatement(
                        "return $T.schema($L)", Ddl.class, literalOf(Printer.print(schema)))
                    .build());
  }

  static Optional<TypeSpec> of(BoundModel model, String packageName) {
    for (Entity entity : model.entities()) {
      if (model.schema().find(entity.name()).isEmpty()) {
        throw new InvalidInputException(
            "the entity '" + entity.name().name() + "' has no family",
            "generate from what 'colonnade design' prints");
      }
    }
    List<NamedQuery> queries = model.schema().all(NamedQuery.class);
    StoreMethods all = new StoreMethods(model.schema(), packageName);
    queries.forEach(all::add);
    return queries.isEmpty() ? Optional.empty() : Optional.of(all.type.build());
  }

  private static CodeBlock literalOf(String text) {
    List<CodeBlock> parts =
        Splitter.fixedLength(LONGEST_LITERAL)
            .splitToStream(text)
            .map(part -> CodeBlock.of("$S", part))
            .toList();
    return parts.size() == 1
        ? parts.get(0)
        : CodeBlock.of("$T.join(\"\", $L)", String.class, CodeBlock.join(parts, ", "));
  }

  private void add(NamedQuery query) {
    ParsedStatement parsed = ScriptParser.parseOne(ScriptParser.sourceOf(query));
    String name = methods.of(query.name().name().toString());
    String shown =
        parsed.statement() instanceof Select select
            ? Printer.printOnLines(select.within(query.name().keyspace())).stripIndent()
            : Printer.print((Statement.Write) parsed.statement(), query.name().keyspace());
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(name)
            .addModifiers(Modifier.PUBLIC)
            .addJavadoc(JavaNames.javadocOf(shown));
    CodeBlock.Builder call = literalOf(query.text()).toBuilder();
    JavaNames names = new JavaNames();
    List<StatementParameter> parameters = StatementParameter.allOf(parsed, scope);
    for (StatementParameter each : parameters) {
      String own = names.of(each.name() == null ? "value" : each.name().toString());
      method.addParameter(
          each.isList()
              ? ParameterizedTypeName.get(
                  ClassName.get(Collection.class), JavaTypes.of(each.type()))
              : JavaTypes.declared(each.type(), each.takesNull()),
          own);
      // A lone map would be taken for the values by their names.
      boolean byName = parameters.size() == 1 && !parsed.names().isEmpty();
      call.add(
          ", $L",
          byName
              ? CodeBlock.of(
                  "$T.singletonMap($S, $L)", Collections.class, parsed.names().get(0), own)
              : own);
    }
    if (parsed.statement() instanceof Select select) {
      addRead(name, BoundSelect.of(select, scope), call.build(), method);
    } else {
      method
          .addJavadoc("\n@return how many records it wrote or deleted\n")
          .returns(long.class)
          .addStatement(
              "return (($T) session.execute($L)).records()", Result.Done.class, call.build());
    }
    type.addMethod(method.build());
  }

  private void addRead(String name, BoundSelect select, CodeBlock call, MethodSpec.Builder method) {
    ClassName result = self.nestedClass(JavaNames.capitalized(name) + "Row");
    MethodSpec.Builder components = MethodSpec.constructorBuilder();
    List<CodeBlock> values = new ArrayList<>();
    JavaNames names = new JavaNames();
    for (BoundSelect.Output output : select.outputs()) {
      FieldType own = typeOf(output.value());
      boolean mayBeNull = mayBeNull(output.value(), select);
      components.addParameter(
          JavaTypes.declared(own, mayBeNull), names.of(output.heading().toString()));
      CodeBlock value = CodeBlock.of("row.get($L)", values.size());
      values.add(
          mayBeNull
              ? CodeBlock.of("$L == null ? null : $L", value, JavaTypes.converting(value, own, 0))
              : JavaTypes.converting(value, own, 0));
    }
    type.addType(
        TypeSpec.recordBuilder(result)
            .addJavadoc("A result of {@link $T#$L}.\n", self, name)
            .addModifiers(Modifier.PUBLIC)
            .recordConstructor(components.build())
            .build());
    boolean isOne = givesAtMostOne(select);
    method
        .returns(
            ParameterizedTypeName.get(ClassName.get(isOne ? Optional.class : List.class), result))
        .addStatement(
            "return session.query($L).toList().stream()\n.map(row -> new $T(\n$L))\n.$L()",
            call,
            result,
            CodeBlock.join(values, ",\n"),
            isOne ? "findFirst" : "toList");
  }

  private static boolean givesAtMostOne(BoundSelect select) {
    return select
            .chain()
            .filter(
                chain ->
                    new Where(chain.from(), chain.where()).identifiesOne()
                        || (chain.group() != null && chain.groupKeys().isEmpty()))
            .isPresent()
        && select.select().limits().around().isEmpty();
  }

  /** Returns false only if it is sure. */
  private static boolean mayBeNull(Expr value, BoundSelect select) {
    if (value instanceof Expr.Constant constant) {
      return constant.value() == null;
    } else if (value instanceof Expr.Call call) {
      return call.operator().canBeNull(call.operands(), operand -> mayBeNull(operand, select));
    } else if (!select.select().isFlat()
        || select.select().joins().stream()
            .anyMatch(
                join ->
                    join.kind() == From.Join.Kind.RIGHT || join.kind() == From.Join.Kind.FULL)) {
      return true;
    }
    boolean isCount =
        select
            .spelling()
            .find(value)
            .filter(
                text ->
                    text instanceof Expression.Invocation call
                        && call.function().equals(Name.of("count")))
            .isPresent();
    Set<FromItem> padded =
        select
            .tree()
            .parts()
            .flatMap(
                node ->
                    node instanceof Rel.Join join && join.kind() == JoinKind.LEFT
                        ? join.right().items()
                        : Stream.of())
            .collect(toImmutableSet());
    boolean isTotal =
        select
            .tree()
            .parts()
            .anyMatch(node -> node instanceof Rel.Group group && group.keys().isEmpty());
    return !isCount
        && (isTotal
            || select
                .tree()
                .items()
                .noneMatch(
                    item ->
                        !padded.contains(item)
                            && item.fieldOf(value)
                                .filter(
                                    field ->
                                        item.family().has(field)
                                            && !item.family().field(field).nullable())
                                .isPresent()));
  }

  /** {@code coalesce(n, 0)} is a varint for the literal's sake, and yet fits where n does. */
  private static FieldType typeOf(Expr value) {
    if (value instanceof Expr.Call call
        && call.operator() == Operator.COALESCE
        && call.operands().size() == 2
        && call.operands().get(1) instanceof Expr.Constant fallback
        && fallback.value() instanceof Long number) {
      Expr first = call.operands().get(0);
      FieldType own =
          first instanceof Expr.Call cast && cast.operator() == Operator.CAST
              ? cast.operands().get(0).type()
              : first.type();
      if (value.type().kind() == Kind.INTEGER && own.kind() == Kind.INTEGER && own.spans(number)) {
        return own;
      }
    }
    return value.type();
  }
}
