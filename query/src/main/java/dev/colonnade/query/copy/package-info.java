/** COPY: from files into a family, and back. */
@NullMarked
package dev.colonnade.query.copy;

import org.jspecify.annotations.NullMarked;
