/** TPC-H, whose generator, queries and published answers come from {@code io.trino.tpch}. */
@NullMarked
package dev.colonnade.benchmarks.tpch;

import org.jspecify.annotations.NullMarked;
