package dev.colonnade.query.copy;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.query.text.Json;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.TupleFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Imports JSON objects that follow each other, or that are the elements of one array. */
final class JsonLinesImporter extends Importer {
  private static final int NAMES_REMEMBERED = 1000;

  private final Path file;
  private final HeaderMatcher matcher;
  private final CellParser parser;
  private final JsonParser in;
  private final Map<String, List<Integer>> fieldsOfName = new HashMap<>();
  private final Set<String> skipped = new LinkedHashSet<>();

  JsonLinesImporter(Path file, Layout layout, CopyOptions options) throws IOException {
    super(layout, options);
    this.file = file;
    this.matcher = new HeaderMatcher(layout, options);
    this.parser = new CellParser(options, this::searchDateOrder);
    this.in = Json.parser(TextInput.open(file, options.encoding));
  }

  @Override
  protected @Nullable EncodedRecord computeNext() {
    long line = 0;
    try {
      JsonToken token = in.nextToken();
      while (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY && in.getParsingContext().getParent().inRoot())) {
        token = in.nextToken();
      }
      line = in.currentTokenLocation().getLineNr();
      if (token == null) {
        return endOfData();
      } else if (token != JsonToken.START_OBJECT) {
        throw new InvalidInputException(
            "it is not a JSON object", "write each record as {\"field\": value, …}");
      }
      return encode(readRecord(), line);
    } catch (JsonProcessingException e) {
      boolean undecodable =
          Pattern.compile("code (57343|0)\\b").matcher(e.getOriginalMessage()).find();
      throw (undecodable
              ? TextInput.undecodable(options.encoding)
              : new InvalidInputException("it is not JSON: " + Json.reason(e)))
          .at("line " + (line > 0 ? line : in.currentLocation().getLineNr()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InvalidInputException e) {
      throw e.at("line " + line);
    }
  }

  private List<@Nullable Object> readRecord() throws IOException {
    List<@Nullable Object> record = newRecord();
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      List<Integer> fields = fieldsOf(TextInput.checkDecoded(name, options.encoding));
      JsonToken token = in.nextToken();
      if (fields.isEmpty()) {
        in.skipChildren();
        continue;
      }
      String text =
          token.isScalarValue() ? TextInput.checkDecoded(in.getText(), options.encoding) : "";
      Object tagged = token.isNumeric() ? null : Json.read(in);
      for (int field : fields) {
        if (record.get(field) != TupleFormat.OMITTED) {
          throw new InvalidInputException(
              "two members are for the field '" + matcher.headerOf(field) + "'", "keep one");
        }
        record.set(
            field,
            token.isNumeric()
                ? numberFor(layout.fields().get(field), text)
                : valueFor(layout.fields().get(field), tagged));
      }
    }
    return record;
  }

  /** The digits are read by the field's type, so that a decimal never passes through a double. */
  private static Object numberFor(Field field, String digits) {
    FieldType type = field.type();
    try {
      if (type.kind().isNumeric() || type.kind() == Kind.TEXT) {
        return type.parse(type.kind() == Kind.INTEGER ? digits.replaceFirst("\\.0+$", "") : digits);
      }
      if (type.kind().isTemporal()) {
        throw new InvalidInputException(
            Wording.excerpt(digits) + " is ambiguous: it could count seconds or milliseconds",
            "write times in ISO 8601; pandas does with date_format='iso'");
      }
      return type.kind().isDynamic() ? FieldType.named("number").parse(digits) : type.parse(digits);
    } catch (InvalidInputException e) {
      throw field.blame(e);
    }
  }

  private @Nullable Object valueFor(Field field, @Nullable Object value) {
    return value instanceof String text && !field.type().kind().takesText()
        ? parser.parse(text, /* quoted= */ true, field)
        : value;
  }

  private List<Integer> fieldsOf(String name) {
    List<Integer> fields = fieldsOfName.get(name);
    if (fields == null) {
      fields = List.copyOf(matcher.match(List.of(name)).keySet());
      if (fieldsOfName.size() < NAMES_REMEMBERED) {
        fieldsOfName.put(name, fields);
        if (fields.isEmpty()) {
          skipped.add(name);
        }
      }
    }
    return fields;
  }

  private DateCells.@Nullable Order searchDateOrder() {
    try (JsonParser again = Json.parser(TextInput.open(file, options.encoding))) {
      DateCells.Order order = null;
      while (order == null && again.nextToken() != null) {
        String name = again.currentToken() == JsonToken.VALUE_STRING ? again.currentName() : null;
        if (name != null
            && fieldsOf(name).stream()
                .anyMatch(field -> layout.fields().get(field).type().kind().isTemporal())) {
          order = DateCells.evidenceIn(again.getText().strip());
        }
      }
      return order;
    } catch (JsonProcessingException e) {
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  List<String> notes() {
    return ImmutableList.copyOf(Iterables.concat(super.notes(), note("skipped members", skipped)));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
