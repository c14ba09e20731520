package dev.colonnade.health;

import dev.colonnade.engine.Engine;
import dev.colonnade.schema.QualifiedName;
import java.util.List;

/**
 * The size of a family or a view. Only live columns count.
 *
 * @param largestRows the few rows with most columns, the largest first
 * @param size what the engine spends on it, which includes what compaction has yet to purge
 */
public record FamilyStats(
    QualifiedName name, long rows, long columns, List<RowSize> largestRows, Engine.TableSize size) {

  /**
   * The size of one row.
   *
   * @param key the row key, and the start of its bucket if it has one
   * @param bytes its keys and values, before compression
   */
  public record RowSize(List<Object> key, long columns, long bytes) {}
}
