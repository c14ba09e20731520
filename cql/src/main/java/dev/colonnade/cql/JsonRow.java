package dev.colonnade.cql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import dev.colonnade.ddl.source.Place;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the row of an INSERT JSON as the terms of a plain INSERT. */
final class JsonRow {
  private static final JsonFactory JSON = new JsonFactory();
  private static final String HELP = "write it like '{\"id\": 1, \"name\": \"Ann\"}'";

  private JsonRow() {}

  /** What is not known until the statement runs, or is not checked, comes as a bind marker. */
  static Map<CqlName, Term> read(Term json, CqlTable table) {
    Place place = json.place();
    if (json instanceof Term.Marker) {
      return Maps.toMap(table.columns().keySet(), unused -> new Term.Marker(null, place));
    }
    Map<CqlName, Term> row = new LinkedHashMap<>();
    try (JsonParser in =
        JSON.createParser(json instanceof Term.Constant constant ? constant.text() : "")) {
      if (in.nextToken() != JsonToken.START_OBJECT) {
        throw Refusal.invalid(place, "INSERT JSON takes an object, in single quotes", HELP);
      }
      while (in.nextToken() == JsonToken.FIELD_NAME) {
        String key = in.currentName();
        CqlName name =
            key.matches("(?s)\".+\"|[^\"]*") ? CqlName.parse(key, place) : CqlName.of(key, place);
        row.put(name, termOf(in.nextToken(), in.getText(), table.column(name).type(), place));
        in.skipChildren();
      }
    } catch (IOException e) {
      throw Refusal.invalid(place, "this is not JSON", HELP);
    }
    return ImmutableMap.copyOf(row);
  }

  /** A string may hold a value of any type, as CQL writes it. */
  private static Term termOf(JsonToken token, String text, CqlType type, Place place) {
    boolean isString = token == JsonToken.VALUE_STRING;
    Term.Constant.Form form = null;
    if (token == JsonToken.VALUE_NULL) {
      form = Term.Constant.Form.NULL;
    } else if ((token.isNumeric() || (isString && type.isNumber())) && text.matches("-?\\d+")) {
      form = Term.Constant.Form.INTEGER;
    } else if (token.isNumeric()
        || (isString && type.isNumber() && Doubles.tryParse(text) != null)) {
      form = Term.Constant.Form.FLOAT;
    } else if (token.isBoolean()) {
      form = Term.Constant.Form.BOOLEAN;
    } else if (isString
        && (type.isNumber() || type.is("text", "ascii", "date", "time", "timestamp", "inet"))) {
      form = Term.Constant.Form.STRING;
    }
    return form == null ? new Term.Marker(null, place) : new Term.Constant(form, text, place);
  }
}
