package dev.colonnade.ddl.syntax;

import dev.colonnade.ddl.grammar.ColonnadeParser;
import dev.colonnade.ddl.grammar.ColonnadeParser.AssignmentsContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ConflictContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.CopyContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.CreateQueryContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.CreateViewContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.DeleteContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.DescribeContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.DropContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ExecuteContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ExplainContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.GuardContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.InsertContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.StatementContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.UpdateContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.UsingContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.WriteOptionContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.ViewSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the parse of one statement into its node. */
final class TreeBuilder {
  private final Terms terms;
  private final SelectBuilder selects;
  private final ExpressionBuilder expressions;

  TreeBuilder(Terms terms) {
    this.terms = terms;
    this.selects = new SelectBuilder(terms);
    this.expressions = selects.expressions();
  }

  Statement statement(StatementContext node) {
    Place place = terms.place(node);
    if (node.createKeyspace() != null) {
      return new SchemaStatement.CreateKeyspace(
          terms.identifier(node.createKeyspace().name()), place);
    } else if (node.use() != null) {
      return new SchemaStatement.Use(terms.identifier(node.use().name()), place);
    } else if (node.createFamily() != null) {
      return new Declaration(terms).family(node.createFamily());
    } else if (node.alterFamily() != null) {
      return new Declaration(terms).alter(node.alterFamily());
    } else if (node.createView() != null) {
      CreateViewContext view = node.createView();
      return view.select() == null
          ? new Declaration(terms).view(view)
          : new Declaration(terms).view(view, selects.select(view.select()));
    } else if (node.createQuery() != null) {
      CreateQueryContext query = node.createQuery();
      Reference name = terms.reference(query.reference());
      boolean ifNotExists = query.ifNotExists() != null;
      return query.select() != null
          ? new SchemaStatement.CreateQuery(
              name, ifNotExists, selects.select(query.select()), place)
          : new SchemaStatement.CreateWrite(
              name,
              ifNotExists,
              query.insert() != null
                  ? insert(query.insert())
                  : query.update() != null ? update(query.update()) : delete(query.delete()),
              place);
    } else if (node.createEntity() != null) {
      return new Declaration(terms).entity(node.createEntity());
    } else if (node.expect() != null) {
      return ExpectReader.read(node.expect(), terms);
    } else if (node.drop() != null) {
      return drop(node.drop());
    } else if (node.insert() != null) {
      return insert(node.insert());
    } else if (node.update() != null) {
      return update(node.update());
    } else if (node.delete() != null) {
      return delete(node.delete());
    } else if (node.select() != null) {
      return selects.select(node.select());
    } else if (node.copy() != null) {
      return copy(node.copy());
    } else if (node.execute() != null) {
      return execute(node.execute());
    } else if (node.begin() != null) {
      return new Statement.Begin(node.begin().ONLY() != null, place);
    } else if (node.commit() != null) {
      return new Statement.Commit(place);
    } else if (node.rollback() != null) {
      return new Statement.Rollback(place);
    } else if (node.explain() != null) {
      ExplainContext explain = node.explain();
      return new Statement.Explain(
          explain.select() != null ? selects.select(explain.select()) : execute(explain.execute()),
          place);
    }
    DescribeContext describe = node.describe();
    return new Statement.Describe(
        describe.getChildCount() == 1
            ? null
            : selects.tableOf(describe.reference(), describe.file()),
        place);
  }

  private Statement drop(DropContext node) {
    boolean ifExists = node.ifExists() != null;
    if (node.KEYSPACE() != null) {
      return new SchemaStatement.DropKeyspace(
          terms.identifier(node.name()), ifExists, terms.place(node));
    }
    Class<? extends Definition> kind =
        node.VIEW() != null
            ? ViewSchema.class
            : node.QUERY() != null ? NamedQuery.class : FamilySchema.class;
    return new SchemaStatement.Drop(
        kind, terms.reference(node.reference()), ifExists, terms.place(node));
  }

  private Statement.Write insert(InsertContext node) {
    List<Statement.ValueList> rows = node.row().stream().map(terms::row).toList();
    Select select = node.select() == null ? null : selects.select(node.select());
    // Parameters are numbered as they are met, and USING may stand on either side of ON CONFLICT.

    Statement.Using using =
        node.using() != null && node.using().getStop() == node.getStop()
            ? null
            : using(node.using());
    Statement.OnConflict onConflict = node.conflict() == null ? null : onConflict(node.conflict());
    return new Statement.Insert(
        terms.reference(node.reference()),
        terms.identifiers(node.names()),
        rows,
        select,
        onConflict,
        using != null ? using : using(node.using()),
        terms.place(node));
  }

  private Statement.OnConflict onConflict(ConflictContext node) {
    return new Statement.OnConflict(
        terms.identifiers(node.names()),
        assignments(node.assignments()),
        expressions.conjuncts(node.expression()),
        node.ifNotExists() != null);
  }

  private List<Statement.Assignment> assignments(@Nullable AssignmentsContext node) {
    return node == null
        ? List.of()
        : node.assignment().stream()
            .map(
                each ->
                    new Statement.Assignment(
                        terms.identifier(each.name()), expressions.expression(each.expression())))
            .toList();
  }

  private Statement.@Nullable Guard guard(@Nullable GuardContext node) {
    return node == null ? null : new Statement.Guard(expressions.conjuncts(node.expression()));
  }

  private Statement.Using using(@Nullable UsingContext node) {
    Map<Integer, Literal> options = new HashMap<>();
    for (WriteOptionContext option :
        node == null ? List.<WriteOptionContext>of() : node.writeOption()) {
      if (options.put(option.getStart().getType(), terms.count(option.count())) != null) {
        throw terms.place(option).error("this is set twice", "keep one");
      }
    }
    return new Statement.Using(
        options.get(ColonnadeParser.TIMESTAMP), options.get(ColonnadeParser.TTL));
  }

  private Statement.Write update(UpdateContext node) {
    return new Statement.Update(
        terms.reference(node.reference()),
        assignments(node.assignments()),
        expressions.where(node.where()),
        guard(node.guard()),
        terms.place(node));
  }

  private Statement.Write delete(DeleteContext node) {
    Statement.Using using = using(node.using());
    if (using.ttl() != null) {
      throw using
          .ttl()
          .place()
          .error("a DELETE has no time to live", "it takes only USING TIMESTAMP");
    }
    return new Statement.Delete(
        terms.reference(node.reference()),
        using,
        expressions.where(node.where()),
        guard(node.guard()),
        terms.place(node));
  }

  private Statement copy(CopyContext node) {
    Literal.Text file = node.STRING() == null ? null : terms.text(node.STRING().getSymbol());
    if (node.subquery() != null) {
      return new Statement.Export(
          selects.select(node.subquery().select()),
          file,
          terms.settings(node.settings()),
          terms.place(node));
    }
    return new Statement.Copy(
        terms.reference(node.reference()),
        terms.identifiers(node.names()),
        node.FROM() != null,
        file,
        terms.settings(node.settings()),
        terms.place(node));
  }

  private Statement execute(ExecuteContext node) {
    List<Literal> arguments = node.row() == null ? List.of() : terms.literals(node.row().literal());
    return new Statement.Execute(terms.reference(node.reference()), arguments, terms.place(node));
  }
}
