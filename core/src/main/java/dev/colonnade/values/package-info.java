/**
 * Field types, their Java values, and tuples, which are stored as the MessagePack that Tarantool
 * writes.
 *
 * <p>A value is a {@code Long} (a {@code BigInteger} only beyond that range), {@code Double},
 * {@code Float}, {@code BigDecimal}, {@code String}, {@link dev.colonnade.comparators.Bytes},
 * {@code Boolean}, {@code UUID}, {@link dev.colonnade.values.DateTime}, {@code Instant}, {@code
 * LocalDate}, {@link dev.colonnade.values.Interval}, {@link dev.colonnade.values.Extension}, or an
 * unmodifiable {@code List} or order-keeping {@code Map} of values. Their usual Java relatives,
 * such as {@code Integer}, {@code byte[]} and {@code ZonedDateTime}, are accepted wherever a value
 * is.
 */
@NullMarked
package dev.colonnade.values;

import org.jspecify.annotations.NullMarked;
