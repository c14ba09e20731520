/** Runs plans, by putting the operators of core together. It is no part of the API. */
@NullMarked
package dev.colonnade.query.run;

import org.jspecify.annotations.NullMarked;
