package dev.colonnade.cql;

import dev.colonnade.schema.QualifiedName;
import java.util.List;
import java.util.Map;

/**
 * The CQL of some files, with nothing lost.
 *
 * @param verdicts what Cassandra 5 says to each statement
 * @param tables the table or materialized view behind each family or view that came from CQL
 */
public record JudgedCql(
    CqlSchema schema, List<Verdict> verdicts, Map<QualifiedName, CqlTable> tables) {}
