/**
 * What an engine must do: store and slice timestamped cells whose payloads it does not read.
 *
 * <p>A cell's key is the order bytes of its row key, then of its column name. Arrays that cross
 * this interface are shared, not copied, and nobody changes them afterwards.
 */
@NullMarked
package dev.colonnade.engine;

import org.jspecify.annotations.NullMarked;
