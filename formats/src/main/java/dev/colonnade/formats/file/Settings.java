package dev.colonnade.formats.file;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Setting;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The WITH of one statement, read as texts, choices and the like. A refusal points at its value.
 */
public final class Settings {
  private final List<Setting> written;
  private final Map<String, Literal> given = new HashMap<>();
  private final Literals literals;

  public Settings(List<Setting> written, Literals literals) {
    this.written = written;
    this.literals = literals;
    written.forEach(each -> given.put(nameOf(each), literals.resolve(each.value())));
  }

  private static String nameOf(Setting setting) {
    return setting.name().name().folded();
  }

  /** Refuses an option that is not {@code known}. {@code user} is what has no such option. */
  void checkNames(List<String> known, String user) {
    for (Setting setting : written) {
      if (!known.contains(nameOf(setting))) {
        throw setting
            .name()
            .place()
            .error(
                user + " has no option '" + setting.name() + "'",
                Wording.suggest(nameOf(setting), known));
      }
    }
  }

  public boolean has(String option) {
    return given.containsKey(option);
  }

  /** Returns where the value of an option that is given stands. */
  public Place placeOf(String option) {
    return requireNonNull(given.get(option)).place();
  }

  public Literals literals() {
    return literals;
  }

  /** Returns null if the option is not given. */
  public <T> @Nullable T read(String option, Function<Literal, T> reader) {
    Literal literal = given.get(option);
    return literal == null ? null : literal.place().check(() -> reader.apply(literal));
  }

  <T> @Nullable T choice(String option, List<T> choices) {
    return read(
        option,
        literal ->
            choices.stream()
                .filter(each -> each.toString().equalsIgnoreCase(text(literal)))
                .findFirst()
                .orElseThrow(
                    () ->
                        new InvalidInputException(
                            option + " cannot be " + Values.describe(text(literal)),
                            "choose one of: "
                                + Wording.list(
                                    Lists.transform(
                                        choices,
                                        each -> "'" + Ascii.toLowerCase(each.toString()) + "'")))));
  }

  /** As in cqlsh, true and false may be in quotes. */
  @Nullable Boolean flag(String option) {
    return read(
        option,
        literal ->
            (Boolean) FieldType.named("boolean").parse(String.valueOf(literals.read(literal))));
  }

  /** Returns the text, or list of texts, that an option gives; none if it is not given. */
  public List<String> texts(String option) {
    return list(option).stream().map(this::text).toList();
  }

  /** Returns the elements of an option's list, or its single value; none if it is not given. */
  public List<Literal> list(String option) {
    Literal value = given.get(option);
    return value instanceof Literal.Sequence list
        ? list.elements()
        : Stream.ofNullable(value).toList();
  }

  public String text(Literal literal) {
    if (literals.resolve(literal) instanceof Literal.Text text) {
      return text.text();
    }
    throw literal.place().error("expected text here", "put it in single quotes");
  }

  public Name name(Literal literal) {
    return literal.place().check(() -> Name.of(text(literal)));
  }

  public void forEachEntry(String option, BiConsumer<Literal, Literal> action) {
    Literal literal = given.get(option);
    if (literal instanceof Literal.Mapping map) {
      Lists.partition(map.keysAndValues(), 2)
          .forEach(entry -> action.accept(entry.get(0), entry.get(1)));
    } else if (literal != null) {
      throw literal.place().error(option + " is a map", "write {'field': …}");
    }
  }
}
