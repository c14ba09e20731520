/** COPY: from files into a family, and back. */
@NullMarked
package dev.colonnade.formats;

import org.jspecify.annotations.NullMarked;
