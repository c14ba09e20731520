package dev.colonnade.testkit.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.query.Session;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Records that fit the EXPECTs of a model, and arguments for its named statements. Fields of one
 * name must mean the same in all its entities, which have no rates, and whose references are
 * numbers. A range keeps a tenth of the records, and an INSERT adds one. Not thread-safe.
 */
public final class ModelWorkload {
  private static final Pattern PARAMETER = Pattern.compile("(\\w+) (=|>=?) \\?");
  private static final Pattern BOUND = Pattern.compile(" >=? (\\w+)");
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  private final Random random;
  private final Map<Name, SchemaStatement.CreateEntity> entities = new LinkedHashMap<>();
  private final Map<Name, FieldType> types = new HashMap<>();
  private final Map<Name, Integer> counts = new HashMap<>();
  private final Map<Name, Integer> distinct = new HashMap<>();
  private final Map<Name, Integer> bytes = new HashMap<>();
  private final Map<Name, Integer> elements = new HashMap<>();
  private final Map<Name, Set<List<Object>>> keys = new HashMap<>();
  private final Map<Name, List<List<Object>>> records = new LinkedHashMap<>();
  private final Map<String, Statement> statements = new LinkedHashMap<>();
  private final Map<String, List<MatchResult>> parameters = new HashMap<>();
  private final Map<String, Double> rates = new LinkedHashMap<>();

  private final Map<Name, List<Integer>> decks = new HashMap<>();

  /** The fields at which a range of another starts. */
  private final Set<Name> bounds = new HashSet<>();

  /** Times lie within it. */
  private Duration span = Duration.ofDays(365);

  /** Makes the records. Of two EXPECTs that say the same thing, the later one counts. */
  public ModelWorkload(String model, long seed) {
    this.random = new Random(seed);
    Ddl.parse(Source.of("model", model)).forEach(this::read);
    entities.forEach(
        (name, entity) -> {
          if (entity.shape().key().size() == 1) {
            distinct.put(entity.shape().keyNames().get(0), countOf(name));
          }
          entity
              .links()
              .forEach(
                  link ->
                      link.fields()
                          .forEach(
                              field -> distinct.put(field.name(), countOf(link.entity().name()))));
        });
    for (Name name : entities.keySet()) {
      records.put(name, new ArrayList<>());
      for (int i = 0; i < countOf(name); i++) {
        addTo(name);
      }
    }
  }

  private int countOf(Name entity) {
    return requireNonNull(counts.get(entity), "RECORDS");
  }

  private void read(Statement statement) {
    if (statement instanceof SchemaStatement.CreateEntity entity) {
      entities.put(entity.name().name(), entity);
      entity.shape().fields().forEach(field -> types.put(field.name(), field.type()));
    } else if (statement instanceof SchemaStatement.CreateQuery query) {
      name(query.name(), query.select(), Printer.print(query.select()));
    } else if (statement instanceof SchemaStatement.CreateWrite create) {
      name(create.name(), create.write(), Printer.print(create.write()));
    } else if (statement instanceof SchemaStatement.Expect expect) {
      Name subject = expect.subject().name();
      Optional.ofNullable(expect.calls())
          .ifPresent(calls -> rates.put(subject.toString(), calls.number()));
      Optional.ofNullable(expect.records())
          .ifPresent(count -> counts.put(subject, (int) count.number()));
      span = requireNonNullElse(expect.horizon(), span);
      for (SchemaStatement.FieldFact fact : expect.fields()) {
        Name field = fact.field().name();
        Optional.ofNullable(fact.distinct())
            .ifPresent(count -> distinct.put(field, (int) count.number()));
        Optional.ofNullable(fact.bytes()).ifPresent(size -> bytes.put(field, size.intValue()));
        Optional.ofNullable(fact.elements())
            .ifPresent(count -> elements.put(field, count.intValue()));
      }
    }
  }

  private void name(Reference name, Statement statement, String text) {
    statements.put(name.name().toString(), statement);
    parameters.put(name.name().toString(), PARAMETER.matcher(text).results().toList());
    BOUND.matcher(text).results().forEach(bound -> bounds.add(Name.of(bound.group(1))));
  }

  @CanIgnoreReturnValue
  private List<Object> addTo(Name entity) {
    FamilySchema shape = requireNonNull(entities.get(entity)).shape();
    List<List<Object>> all = requireNonNull(records.get(entity));
    while (true) {
      List<Object> record = new ArrayList<>(Lists.transform(shape.fieldNames(), this::anyOf));
      if (shape.key().size() == 1) {
        record.set(0, valueOf(shape.keyNames().get(0), shape.key().get(0).type(), all.size()));
      }
      if (keys.computeIfAbsent(entity, unused -> new HashSet<>())
          .add(List.copyOf(record.subList(0, shape.key().size())))) {
        all.add(record);
        return record;
      }
    }
  }

  private Object anyOf(Name field) {
    FieldType type = requireNonNull(types.get(field));
    if (!elements.containsKey(field)) {
      return valueOf(field, type, numberFor(field));
    }
    return Stream.generate(() -> valueOf(field, FieldType.named("text"), numberFor(field)))
        .distinct()
        .limit(elements.get(field))
        .toList();
  }

  /** Deals from a deck, so that a few records are spread as evenly as many. */
  private int numberFor(Name field) {
    int range = distinct.getOrDefault(field, (int) span.toSeconds());
    if (bounds.contains(field)) {
      return range / 10 * 9;
    }
    int cards = distinct.getOrDefault(field, 50);
    List<Integer> deck = decks.computeIfAbsent(field, unused -> new ArrayList<>());
    if (deck.isEmpty()) {
      deck.addAll(ContiguousSet.closedOpen(0, cards));
      Collections.shuffle(deck, random);
    }
    return deck.remove(deck.size() - 1) * (range / cards) + random.nextInt(range / cards);
  }

  private Object valueOf(Name field, FieldType type, int number) {
    return switch (type.kind()) {
      case INTEGER -> (long) number;
      case DOUBLE -> number / 100.0;
      case INSTANT -> START.plusSeconds(number);
      case UUID -> new UUID(0x4000, Long.MIN_VALUE + number);
      case TEXT -> textOf(number, bytes.getOrDefault(field, 20));
      default -> throw new IllegalArgumentException("no values are made of type " + type);
    };
  }

  /** It is the same for the same number, and packs about as well as prose. */
  private static String textOf(int number, int length) {
    StringBuilder text = new StringBuilder(Integer.toString(number, 36)).append(' ');
    new SplittableRandom(number)
        .ints(Math.max(0, length - text.length()), 'a', 'q')
        .forEach(text::appendCodePoint);
    return text.toString();
  }

  /** Returns the entities, each after those that it refers to. */
  public List<FamilySchema> entities() {
    return entities.values().stream().map(SchemaStatement.CreateEntity::shape).toList();
  }

  /** Returns the records of an entity, with their fields in its order. */
  public List<List<Object>> recordsOf(FamilySchema entity) {
    return List.copyOf(requireNonNull(records.get(entity.name().name())));
  }

  /** Inserts all the records into families that are named after the entities. */
  public void load(Session session) {
    for (FamilySchema entity : entities()) {
      String row = "(" + String.join(", ", Collections.nCopies(entity.fields().size(), "?")) + ")";
      for (List<List<Object>> some : Lists.partition(recordsOf(entity), 50)) {
        session.execute(
            "INSERT INTO %s (%s) VALUES %s"
                .formatted(
                    entity.name().name(),
                    Wording.list(entity.fieldNames()),
                    String.join(", ", Collections.nCopies(some.size(), row))),
            Iterables.toArray(Iterables.concat(some), Object.class));
      }
    }
  }

  /** Returns the calls a second of each statement. */
  public Map<String, Double> rates() {
    return Collections.unmodifiableMap(rates);
  }

  /** Returns the EXECUTE of a statement, with its parameters. */
  public String callOf(String name) {
    int count =
        statements.get(name) instanceof Statement.Insert insert
            ? insert.rows().get(0).values().size()
            : requireNonNull(parameters.get(name)).size();
    return "EXECUTE "
        + name
        + (count == 0 ? "" : " (" + String.join(", ", Collections.nCopies(count, "?")) + ")");
  }

  /** Returns arguments for one call. An UPDATE finds a record. */
  public Object[] argumentsFor(String name) {
    Statement statement = statements.get(name);
    if (statement instanceof Statement.Insert insert) {
      return addTo(insert.family().name()).toArray();
    }
    Map<Name, Object> given = new HashMap<>();
    if (statement instanceof Statement.Write write) {
      List<List<Object>> all = requireNonNull(records.get(write.family().name()));
      Streams.forEachPair(
          requireNonNull(entities.get(write.family().name())).shape().keyNames().stream(),
          all.get(random.nextInt(all.size())).stream(),
          given::put);
    }
    return requireNonNull(parameters.get(name)).stream()
        .map(
            parameter -> {
              Name field = Name.of(parameter.group(1));
              if (!parameter.group(2).equals("=")) {
                return START.plus(span.multipliedBy(9).dividedBy(10));
              }
              // The elements of a collection go by its name in the singular.
              Name plural = Name.of(field + "s");
              return given.containsKey(field)
                  ? given.get(field)
                  : types.containsKey(field)
                      ? anyOf(field)
                      : valueOf(plural, FieldType.named("text"), numberFor(plural));
            })
        .toArray();
  }
}
