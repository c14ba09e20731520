/** Folders of migrations, read as the tools that run them do. Internal. */
@NullMarked
package dev.colonnade.cql.migration;

import org.jspecify.annotations.NullMarked;
