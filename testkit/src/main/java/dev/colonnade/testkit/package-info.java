/** Test suites that every comparator and every engine must pass. Extend one, and JUnit runs it. */
@NullMarked
package dev.colonnade.testkit;

import org.jspecify.annotations.NullMarked;
