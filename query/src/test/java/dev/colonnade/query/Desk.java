package dev.colonnade.query;

import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A store in memory, and a directory in which statements find their files. */
record Desk(Path directory, Session session) {
  Desk(Path directory, String schema) {
    this(directory, Session.on(Store.inMemory(Ddl.schema(schema))).allowingFiles());
  }

  void save(String name, String text) throws IOException {
    Files.writeString(directory.resolve(name), text);
  }

  /** Returns what the last statement gives: its results, a line to each, or its message. */
  @CanIgnoreReturnValue
  String run(String script) {
    List<String> outputs = new ArrayList<>();
    session.run(
        Ddl.parse(new Source("script", script, directory)),
        (statement, result) ->
            outputs.add(
                result instanceof Rows rows
                    ? Joiner.on('\n').join(rows.toList())
                    : result instanceof Result.Text text
                        ? text.text()
                        : ((Result.Done) result).message()));
    return Iterables.getLast(outputs);
  }

  String refusal(String script) {
    return assertThrows(ScriptException.class, () -> run(script)).getMessage();
  }
}
