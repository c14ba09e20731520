/** Workloads and helpers that Colonnade's own tests and benchmarks share. No part of the API. */
@NullMarked
package dev.colonnade.testkit.internal;

import org.jspecify.annotations.NullMarked;
