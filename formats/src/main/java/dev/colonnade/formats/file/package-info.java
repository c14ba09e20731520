/** How a file is written, as its name and its options say, and how its bytes become text. */
@NullMarked
package dev.colonnade.formats.file;

import org.jspecify.annotations.NullMarked;
