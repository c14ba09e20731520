/** Text that a user wrote, places in it, and errors that point to them. */
@NullMarked
package dev.colonnade.ddl.source;

import org.jspecify.annotations.NullMarked;
