/** What a store tells of itself: the sizes of its families, and what a check of it found. */
@NullMarked
package dev.colonnade.health;

import org.jspecify.annotations.NullMarked;
