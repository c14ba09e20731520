package dev.colonnade.ddl.syntax;

import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.values.Name;
import java.util.List;

/**
 * A statement, and what it must be given.
 *
 * @param parameters how many it has
 * @param names theirs, in the order in which they first appear; none if they are written {@code ?}
 */
public record ParsedStatement(Statement statement, int parameters, List<Name> names) {}
