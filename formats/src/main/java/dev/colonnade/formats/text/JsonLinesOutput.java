package dev.colonnade.formats.text;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.colonnade.internal.json.Json;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.io.IOException;
import java.io.Writer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One JSON object a line. */
public final class JsonLinesOutput implements RecordOutput {
  private final List<String> headings;
  private final List<Kind> kinds;
  private final JsonGenerator out;

  /** {@code kinds} are those of the fields, if every value must read back exactly; else empty. */
  public JsonLinesOutput(List<String> headings, List<Kind> kinds, Writer writer)
      throws IOException {
    // A reader of JSON would keep only one of two values with the same key.
    Set<String> taken = new HashSet<>();
    this.headings =
        headings.stream()
            .map(heading -> Name.firstFree(heading, each -> taken.add(each.toString())).toString())
            .toList();
    this.kinds = kinds;
    this.out = Json.generator(writer);
  }

  @Override
  public void write(List<? extends @Nullable Object> record) throws IOException {
    out.writeStartObject();
    if (!kinds.isEmpty() && record.stream().anyMatch(Accents::areDecomposed)) {
      out.writeBooleanField(Accents.JSON_MEMBER, false);
    }
    for (int i = 0; i < headings.size(); i++) {
      Kind kind = kinds.isEmpty() ? Kind.TEXT : kinds.get(i);
      out.writeFieldName(headings.get(i));
      Json.write(record.get(i), kind.isDynamic() || kind == Kind.ARRAY || kind == Kind.MAP, out);
    }
    out.writeEndObject();
    out.writeRaw('\n');
  }

  @Override
  public void finish() throws IOException {
    out.flush();
  }
}
