package dev.colonnade.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.cells.CellForm;
import dev.colonnade.formats.cells.CellParser;
import dev.colonnade.formats.cells.DateCells;
import dev.colonnade.formats.file.DateStyle;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.file.TextInput;
import dev.colonnade.formats.grid.HeaderMatcher;
import dev.colonnade.formats.text.Accents;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.json.Json;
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
import org.jspecify.annotations.Nullable;

/** Imports JSON objects, whose members are matched to fields as headers are. */
final class JsonLinesImporter extends Importer {
  private static final int NAMES_REMEMBERED = 1000;

  private final Path file;
  private final HeaderMatcher matcher;
  private final CellParser parser;
  private final JsonObjects objects;
  private final Map<String, List<Integer>> fieldsOfName = new HashMap<>();
  private final Set<String> skipped = new LinkedHashSet<>();

  JsonLinesImporter(Path file, Layout layout, FieldSources sources, FileOptions options)
      throws IOException {
    super(layout, sources, options);
    this.file = file;
    this.matcher = sources.matcher();
    this.parser = new CellParser(options, this::searchDateOrder);
    this.objects = new JsonObjects(file, options);
  }

  @Override
  protected @Nullable EncodedRecord computeNext() {
    EncodedRecord record = objects.next((in, line) -> layout.encode(readRecord(in), line));
    return record != null ? record : endOfData();
  }

  private List<@Nullable Object> readRecord(JsonParser in) throws IOException {
    List<@Nullable Object> record = newRecord();
    boolean normalizes = options.normalizes;
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      JsonToken token = in.nextToken();
      if (token == JsonToken.VALUE_FALSE && name.equals(Accents.JSON_MEMBER)) {
        normalizes = false;
        continue;
      }
      List<Integer> fields = fieldsOf(TextInput.checkDecoded(name, options.encoding));
      if (fields.isEmpty()) {
        in.skipChildren();
        continue;
      }
      String text =
          token.isScalarValue() ? TextInput.checkDecoded(in.getText(), options.encoding) : "";
      FieldType type = layout.fields().get(fields.get(0)).type();
      Object tagged = token.isNumeric() ? null : Json.read(in, Json.fractionsOf(type));
      for (int field : fields) {
        if (record.get(field) != TupleFormat.OMITTED) {
          throw new InvalidInputException(
              "two members are for the field '" + sources.headerOf(field) + "'", "keep one");
        }
        record.set(
            field,
            token.isNumeric()
                ? numberFor(layout.fields().get(field), text)
                : valueFor(
                    layout.fields().get(field), normalizes ? Accents.composeAll(tagged) : tagged));
      }
    }
    return record;
  }

  /** The digits are read by the field's type, so that a decimal never passes through a double. */
  private Object numberFor(Field field, String digits) {
    FieldType type = field.type();
    try {
      if (type.kind().isNumeric() || type.kind() == Kind.TEXT) {
        return type.parse(type.kind() == Kind.INTEGER ? digits.replaceFirst("\\.0+$", "") : digits);
      }
      if (type.kind().isTemporal()) {
        return type.parse(parser.dates().normalize(digits, type.kind()));
      }
      return type.kind().isDynamic() ? FieldType.named("number").parse(digits) : type.parse(digits);
    } catch (InvalidInputException e) {
      throw field.blame(e);
    }
  }

  private @Nullable Object valueFor(Field field, @Nullable Object value) {
    FieldType type = field.type();
    return value instanceof String text && (type.isParsedText() || !type.kind().takesText())
        ? parser.parse(text, CellForm.QUOTED, field)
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

  private DateStyle.@Nullable Order searchDateOrder() {
    try (JsonParser again = Json.parser(TextInput.open(file, options))) {
      DateStyle.Order order = null;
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
  List<String> mismatches() {
    return note("skipped members", skipped);
  }

  @Override
  public void close() throws IOException {
    objects.close();
  }
}
