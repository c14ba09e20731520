package dev.colonnade.ddl.tree;

/** One {@code name = value} of a WITH. */
public record Setting(Identifier name, Literal value) {}
