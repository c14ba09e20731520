/** The JDBC driver. {@link dev.colonnade.jdbc.ColonnadeDriver} says which addresses it takes. */
@NullMarked
package dev.colonnade.jdbc;

import org.jspecify.annotations.NullMarked;
