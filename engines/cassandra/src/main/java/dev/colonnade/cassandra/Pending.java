package dev.colonnade.cassandra;

import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** The changes of a transaction, held back so that one that is refused makes none. */
interface Pending extends AutoCloseable {
  /** Adds changes that must be made together. The first is that of the record itself. */
  void add(List<Change> together);

  /** Gives back the changes, in groups that must each be made together. */
  void drain(Consumer<Collection<Change>> sink);

  @Override
  void close();
}
