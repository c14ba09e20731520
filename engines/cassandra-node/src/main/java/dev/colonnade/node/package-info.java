/** A real Cassandra server for the tests of other modules. */
@NullMarked
package dev.colonnade.node;

import org.jspecify.annotations.NullMarked;
