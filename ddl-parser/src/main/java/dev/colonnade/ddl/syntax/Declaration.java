package dev.colonnade.ddl.syntax;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.grammar.ColonnadeParser;
import dev.colonnade.ddl.grammar.ColonnadeParser.AlterFamilyContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.AlterationContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ClauseContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ClausesContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.CreateEntityContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.CreateFamilyContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.CreateViewContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.EntryContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ModifierContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.SettingsContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.TypeNameContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Alteration;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Setting;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the clauses of one CREATE or ALTER, and reports all that is wrong in them. */
final class Declaration {
  static final ImmutableList<String> SETTINGS =
      ImmutableList.of("ttl", "field_count", "blind_writes");

  private final Terms terms;
  private final Faults faults = new Faults();
  private final Map<Integer, ClauseContext> clauses = new HashMap<>();

  /** Every name that was written, so that a refusal can point to the one that it is about. */
  private final List<Identifier> written = new ArrayList<>();

  private @Nullable Bucket bucket;
  private boolean open;
  private @Nullable Integer ttl;
  private @Nullable Integer fieldCount;
  private @Nullable Boolean blindWrites;

  /** What WAS says of each field. */
  private final Map<Name, List<Name>> were = new LinkedHashMap<>();

  Declaration(Terms terms) {
    this.terms = terms;
  }

  SchemaStatement family(CreateFamilyContext node) {
    Reference name = terms.reference(node.reference());
    index(node.clauses());
    if ((node.SUPER() != null) == entries(ColonnadeParser.SUPERCOLUMN).isEmpty()) {
      faults.add(
          name.place(),
          node.SUPER() != null
              ? "a super column family needs a SUPERCOLUMN"
              : "only a super column family has a SUPERCOLUMN",
          "write CREATE SUPER COLUMN FAMILY with KEY, SUPERCOLUMN and COLUMN");
    }
    FamilySchema family = family(name, node.settings());
    List<Reference> was =
        node.was().stream().map(each -> terms.reference(each.reference())).toList();
    return new SchemaStatement.CreateFamily(
        name, node.ifNotExists() != null, family, was, were, terms.place(node));
  }

  private FamilySchema family(Reference name, @Nullable SettingsContext settings) {
    List<KeyField> key = read(ColonnadeParser.KEY, this::keyField);
    List<KeyField> outer = read(ColonnadeParser.SUPERCOLUMN, this::keyField);
    List<KeyField> inner = read(ColonnadeParser.COLUMN, this::keyField);
    List<Field> values = read(ColonnadeParser.VALUE, this::valueField);
    Alteration.Settings taken = settings(settings);
    try {
      List<KeyField> columnName = ImmutableList.copyOf(Iterables.concat(outer, inner));
      return taken.of(
          new FamilySchema(
              provisional(name),
              key,
              bucket,
              columnName,
              outer.size(),
              new TupleFormat(values, open, 0),
              0));
    } catch (InvalidInputException e) {
      throw Identifier.placeOf(e, written, name.place()).blame(e);
    }
  }

  private Alteration.Settings settings(@Nullable SettingsContext node) {
    for (Setting setting : terms.settings(node)) {
      written.add(setting.name());
      faults.attempt(setting.name().place(), () -> take(setting));
    }
    faults.throwIfAny();
    return new Alteration.Settings(ttl, fieldCount, blindWrites);
  }

  SchemaStatement alter(AlterFamilyContext node) {
    Reference name = terms.reference(node.reference());
    return new SchemaStatement.AlterFamily(
        name, alteration(node.alteration(), name), terms.place(node));
  }

  private Alteration alteration(AlterationContext node, Reference family) {
    if (node.clauses() != null) {
      index(node.clauses());
      return new Alteration.Redefine(family(family, node.settings()), were);
    } else if (node.settings() != null) {
      return settings(node.settings());
    } else if (node.dropped != null) {
      return new Alteration.Drop(terms.identifier(node.dropped.name()));
    } else if (node.renamed != null) {
      return new Alteration.Rename(
          terms.identifier(node.renamed.name()), terms.identifier(node.name()).name());
    } else if (node.reference() != null) {
      return new Alteration.RenameFamily(terms.reference(node.reference()));
    }
    EntryContext entry = node.entry();
    Place place = terms.place(entry);
    if (entry.declared == null
        || entry.bucketed != null
        || entry.modifier().stream().anyMatch(each -> each.WAS() != null)) {
      throw place.error(
          "this takes one field, with its type",
          "for anything else, write AS and the whole definition");
    }
    Field field =
        place.check(
            () ->
                node.added == null
                    ? valueField(entry)
                    : checkModifiers(entry, ColonnadeParser.VALUE, this::valueField));
    faults.throwIfAny();
    return node.added != null
        ? new Alteration.Add(field)
        : new Alteration.Redeclare(field, directionOf(entry), place);
  }

  SchemaStatement view(CreateViewContext node) {
    Reference name = terms.reference(node.view);
    Reference family = terms.reference(node.family);
    ViewSchema view = shape(node, name, family);
    return new SchemaStatement.CreateView(
        name, node.ifNotExists() != null, family, view, List.copyOf(written), terms.place(node));
  }

  SchemaStatement view(CreateViewContext node, Select select) {
    Reference name = terms.reference(node.view);
    ViewSchema shape = node.clauses() == null ? null : shape(node, name, name);
    if (shape == null && node.UNIQUE() != null) {
      throw name.place()
          .error("a unique view has to say what is unique", "add (KEY (…)) before AS");
    } else if (shape != null && shape.copied() != null) {
      throw terms
          .place(requireNonNull(clauses.get(ColonnadeParser.VALUE)))
          .error(
              "a view with a SELECT has no VALUE",
              "take it out: what KEY and COLUMN do not name is the value");
    }
    return new SchemaStatement.CreateComputedView(
        name,
        node.ifNotExists() != null,
        node.REPLACE() != null,
        shape,
        List.copyOf(written),
        select,
        terms.place(node));
  }

  private ViewSchema shape(CreateViewContext node, Reference name, Reference family) {
    index(node.clauses());
    List<ViewSchema.Part> key = read(ColonnadeParser.KEY, this::part);
    List<ViewSchema.Part> outer = read(ColonnadeParser.SUPERCOLUMN, this::part);
    List<ViewSchema.Part> inner = read(ColonnadeParser.COLUMN, this::part);
    List<Name> copied = read(ColonnadeParser.VALUE, entry -> part(entry).field());
    if (open) {
      faults.add(
          name.place(),
          "a view cannot list '...'",
          "leave VALUE out, and the view copies every field");
    }
    faults.throwIfAny();
    return new ViewSchema(
        provisional(name),
        provisional(family),
        key,
        bucket,
        ImmutableList.copyOf(Iterables.concat(outer, inner)),
        outer.size(),
        clauses.containsKey(ColonnadeParser.VALUE) ? copied : null,
        node.UNIQUE() != null,
        null);
  }

  SchemaStatement entity(CreateEntityContext node) {
    Reference name = terms.reference(node.reference());
    index(node.clauses());
    List<KeyField> key = read(ColonnadeParser.KEY, this::keyField);
    List<Field> values = read(ColonnadeParser.VALUE, this::valueField);
    if (entries(ColonnadeParser.KEY).isEmpty()
        || clauses.containsKey(ColonnadeParser.COLUMN)
        || bucket != null
        || open) {
      faults.add(
          name.place(),
          "an entity has a KEY of fields that identify it, and perhaps a VALUE of named ones",
          "how it is stored is for 'colonnade design' to say");
    } else if (!were.isEmpty()) {
      faults.add(
          name.place(), "an entity has no WAS", "write it in the family that holds the records");
    }
    Alteration.Settings settings = settings(node.settings());
    if (settings.fieldCount() != null || settings.blindWrites() != null) {
      throw terms
          .place(node.settings())
          .error(
              "an entity has only the setting ttl",
              "how it is stored is for 'colonnade design' to say");
    }
    List<SchemaStatement.Link> links =
        node.link().stream()
            .map(
                link ->
                    new SchemaStatement.Link(
                        terms.reference(link.reference()),
                        link.role == null ? null : terms.identifier(link.role),
                        terms.identifiers(link.names())))
            .toList();
    try {
      FamilySchema shape =
          new FamilySchema(provisional(name), key, null, List.of(), 0, TupleFormat.of(values), 0);
      return new SchemaStatement.CreateEntity(name, settings.of(shape), links, terms.place(node));
    } catch (InvalidInputException e) {
      throw Identifier.placeOf(e, written, name.place()).blame(e);
    }
  }

  private static QualifiedName provisional(Reference name) {
    return new QualifiedName(Schema.MAIN, name.name());
  }

  private void index(ClausesContext node) {
    for (ClauseContext clause : node.clause()) {
      if (clauses.putIfAbsent(clause.kind.getType(), clause) != null) {
        faults.add(
            terms.place(clause.kind),
            "there is a " + clause.kind.getText() + " already",
            "list all its fields in one, with commas");
      }
    }
    if (!entries(ColonnadeParser.SUPERCOLUMN).isEmpty()
        && entries(ColonnadeParser.COLUMN).isEmpty()) {
      faults.add(
          terms.place(node),
          "a SUPERCOLUMN holds columns, but there is no COLUMN",
          "add COLUMN (…)");
    }
  }

  private List<EntryContext> entries(int clause) {
    ClauseContext node = clauses.get(clause);
    return node == null ? List.of() : node.entry();
  }

  private <T> List<T> read(int clause, Function<EntryContext, T> reader) {
    List<T> items = new ArrayList<>();
    for (EntryContext entry : entries(clause)) {
      Place place = terms.place(entry);
      if (entry.ELLIPSIS() != null) {
        open = true;
        if (clause != ColonnadeParser.VALUE || !entry.equals(Iterables.getLast(entries(clause)))) {
          faults.add(
              place, "'...' can only end VALUE", "it admits further fields, which have no names");
        }
      } else if (entry.bucketed != null) {
        bucket = faults.attempt(place, () -> bucket(entry, clause));
      } else {
        T item = faults.attempt(place, () -> checkModifiers(entry, clause, reader));
        if (item != null) {
          items.add(item);
        }
      }
    }
    return items;
  }

  private <T> T checkModifiers(EntryContext entry, int clause, Function<EntryContext, T> reader) {
    Set<String> seen = new HashSet<>();
    for (ModifierContext modifier : entry.modifier()) {
      Place place = terms.place(modifier);
      boolean direction = modifier.ASC() != null || modifier.DESC() != null;
      boolean optional =
          modifier.DEFAULT() != null || (modifier.NULL() != null && modifier.NOT() == null);
      if (modifier.WAS() != null) {
        were.computeIfAbsent(terms.identifier(entry.declared).name(), unused -> new ArrayList<>())
            .add(terms.identifier(modifier.name()).name());
      } else if (!seen.add(
          direction
              ? "direction"
              : modifier.NULL() != null
                  ? "null"
                  : Ascii.toLowerCase(modifier.getStart().getText()))) {
        faults.add(place, "this repeats or contradicts what comes before it", "keep one");
      } else if (direction && clause == ColonnadeParser.VALUE) {
        faults.add(
            place,
            "a VALUE field is not sorted",
            "to sort by it, put it in the COLUMN of this family or of a view");
      } else if (optional && clause != ColonnadeParser.VALUE) {
        faults.add(
            place,
            "a field of a key or a column name is always required",
            "only a VALUE field can be NULL or have a DEFAULT");
      }
    }
    return reader.apply(entry);
  }

  private Bucket bucket(EntryContext entry, int clause) {
    Identifier unit = terms.identifier(entry.declared);
    Identifier field = terms.identifier(entry.bucketed);
    written.add(field);
    if (clause != ColonnadeParser.KEY) {
      throw new InvalidInputException("a time bucket can only be part of KEY", "move it there");
    } else if (bucket != null) {
      throw new InvalidInputException("the key has a time bucket already", "keep the narrower one");
    }
    List<Bucket.Unit> units = List.of(Bucket.Unit.values());
    return units.stream()
        .filter(each -> Name.of(each.toString()).equals(unit.name()))
        .map(each -> new Bucket(each, field.name()))
        .findFirst()
        .orElseThrow(
            () ->
                unit.place()
                    .error(
                        "no time bucket is named '" + unit + "'",
                        Wording.suggest(unit.toString(), units)));
  }

  private KeyField keyField(EntryContext entry) {
    return new KeyField(nameOf(entry), typeOf(entry), directionOf(entry));
  }

  private Field valueField(EntryContext entry) {
    boolean nullable =
        entry.modifier().stream().anyMatch(each -> each.NULL() != null && each.NOT() == null);
    Field field = new Field(nameOf(entry), typeOf(entry), nullable, null);
    for (ModifierContext modifier : entry.modifier()) {
      if (modifier.DEFAULT() != null) {
        return new Field(
            field.name(),
            field.type(),
            nullable,
            Literals.CONSTANT.read(terms.literal(modifier.literal()), field));
      }
    }
    return field;
  }

  private ViewSchema.Part part(EntryContext entry) {
    if (entry.modifier().stream().anyMatch(each -> each.WAS() != null)) {
      throw new InvalidInputException(
          "a view has no WAS", "write just the new name: the view follows its family");
    } else if (entry.typeName() != null
        || entry.modifier().stream().anyMatch(each -> each.ASC() == null && each.DESC() == null)) {
      throw new InvalidInputException(
          "a field of a view has the type and collation that it has in the family",
          "write only its name, and DESC if need be");
    }
    return new ViewSchema.Part(nameOf(entry), directionOf(entry));
  }

  private Name nameOf(EntryContext entry) {
    Identifier name = terms.identifier(entry.declared);
    written.add(name);
    return name.name();
  }

  private static Direction directionOf(EntryContext entry) {
    return entry.modifier().stream().anyMatch(each -> each.DESC() != null)
        ? Direction.DESC
        : Direction.ASC;
  }

  private FieldType typeOf(EntryContext entry) {
    if (entry.typeName() == null) {
      throw terms
          .place(entry.declared)
          .error(
              "'" + entry.declared.getText() + "' has no type",
              "write one after it, such as string, integer or UTF8Type");
    }
    String written = nameOf(entry.typeName());
    FieldType type =
        terms.place(entry.typeName()).check(() -> FieldType.named(written)).spelt(written);
    for (ModifierContext modifier : entry.modifier()) {
      if (modifier.COLLATE() != null) {
        Token word = modifier.getStop();
        String collation =
            modifier.STRING() != null ? terms.text(word).text() : terms.identifier(word).toString();
        return terms.place(word).check(() -> type.collate(collation));
      }
    }
    return type;
  }

  private String nameOf(TypeNameContext type) {
    return terms.identifier(type)
        + (type.typeName().isEmpty()
            ? ""
            : "<" + Wording.list(Lists.transform(type.typeName(), this::nameOf)) + ">");
  }

  private Setting take(Setting setting) {
    String name = Ascii.toLowerCase(setting.name().toString());
    switch (name) {
      case "ttl" ->
          ttl = FamilySchema.checkTtl(Literals.CONSTANT.readCount(setting.value(), 0, name));
      case "field_count" ->
          fieldCount = Ints.saturatedCast(Literals.CONSTANT.readCount(setting.value(), 0, name));
      case "blind_writes" -> {
        if (!(Literals.CONSTANT.read(setting.value()) instanceof Boolean flag)) {
          throw setting
              .value()
              .place()
              .error(
                  name + " must be true or false",
                  setting.value() instanceof Literal.Text ? "write it without quotes" : null);
        }
        blindWrites = flag;
      }
      default ->
          throw setting
              .name()
              .place()
              .error(
                  "a family has no setting '" + setting.name() + "'",
                  Wording.suggest(name, SETTINGS));
    }
    return setting;
  }
}
