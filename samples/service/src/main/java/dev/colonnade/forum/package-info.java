/** A forum, as a web service on Spring Boot. */
@NullMarked
package dev.colonnade.forum;

import org.jspecify.annotations.NullMarked;
