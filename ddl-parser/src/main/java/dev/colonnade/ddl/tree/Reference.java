package dev.colonnade.ddl.tree;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.values.Name;
import org.jspecify.annotations.Nullable;

/** The name of a family, view or query as it was written, with or without its keyspace. */
public record Reference(@Nullable Name keyspace, Name name, Place place) {}
