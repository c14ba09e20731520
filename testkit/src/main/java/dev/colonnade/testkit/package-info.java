/**
 * Colonnade in JUnit. {@link dev.colonnade.testkit.WithStore} gives each test a fresh store; the
 * contracts are suites that a comparator or an engine must pass.
 */
@NullMarked
package dev.colonnade.testkit;

import org.jspecify.annotations.NullMarked;
