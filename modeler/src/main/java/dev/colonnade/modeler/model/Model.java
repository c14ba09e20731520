package dev.colonnade.modeler.model;

import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.schema.Schema;
import java.nio.file.Path;
import java.util.List;

/** All that some schema files say: the schema, entities, queries and expectations. Immutable. */
public final class Model {
  private final BoundModel bound;

  private Model(BoundModel bound) {
    this.bound = bound;
  }

  /**
   * Reads and merges files, each in the dialect that its name suggests, folders of migrations, and
   * the CQL in Java sources. CQL that Cassandra would refuse is left for a review to report.
   *
   * @throws ScriptException with all the faults that can be found
   */
  public static Model read(Path... files) {
    return of(
        Reading.forReview(
            ModelFiles.read(List.of(files), Source::read),
            source ->
                ModelFiles.isJava(source.name()) ? Dialect.CQL : Dialect.ofFile(source.name())));
  }

  /** As {@link #read}, for text in our own language. */
  public static Model parse(String text) {
    return of(Reading.of(List.of(Source.of("model", text)), Dialect.DDL));
  }

  /** As {@link #read}, for what has been read already. */
  public static Model of(Reading parsed) {
    return new Model(new BoundModel(parsed));
  }

  /** Returns what a store would hold. */
  public Schema schema() {
    return bound.schema();
  }

  /**
   * Returns the entities, queries and expectations, for Colonnade's other packages.
   *
   * @hidden
   */
  @SuppressWarnings({"exports", "InvalidBlockTag"})
  public BoundModel bound() {
    return bound;
  }
}
