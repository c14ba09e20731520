package dev.colonnade.jdbc;

import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@link Facade}. None is thread-safe. */
abstract class JdbcObject {
  /**
   * Returns false once all calls are to be refused, but those that close it or ask whether it is
   * closed.
   */
  boolean isOpen() {
    return true;
  }

  /** Returns what {@code unwrap} can give. */
  Stream<Object> wrapped() {
    return Stream.of();
  }

  /** Answers a call of {@code facade} for which the class has no method. */
  @Nullable Object otherwise(Object facade, Method method, @Nullable Object[] arguments)
      throws Throwable {
    throw SqlErrors.unsupported(
        method.getDeclaringClass().getSimpleName() + "." + method.getName());
  }
}
