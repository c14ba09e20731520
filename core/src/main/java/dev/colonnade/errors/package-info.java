/** What can go wrong: the caller's input, the stored data, or the engine underneath. */
@NullMarked
package dev.colonnade.errors;

import org.jspecify.annotations.NullMarked;
