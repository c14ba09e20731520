/** Statements as they were written: immutable nodes, each of which knows its place. */
@NullMarked
package dev.colonnade.ddl.tree;

import org.jspecify.annotations.NullMarked;
