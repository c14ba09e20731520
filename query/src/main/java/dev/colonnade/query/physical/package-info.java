/**
 * The operators that a plan is made of. Each is a small immutable node that knows how to run, and
 * how to say what it does. It is no part of the API.
 */
@NullMarked
package dev.colonnade.query.physical;

import org.jspecify.annotations.NullMarked;
