/**
 * Measures Colonnade beside what a Java developer would otherwise embed. See docs/performance.md.
 */
@NullMarked
package dev.colonnade.benchmarks;

import org.jspecify.annotations.NullMarked;
