package dev.colonnade.jdbc;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.reflect.Reflection;
import dev.colonnade.errors.ColonnadeException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shows a {@link JdbcObject} as one of JDBC's interfaces. Those have some 600 methods, most of them
 * for what no store of ours does. So a class declares as public only those that it supports, with
 * the same parameters, and any other call goes to {@link JdbcObject#otherwise}. A failure of the
 * store becomes an {@link SQLException} here. Thread-safe.
 */
final class Facade<T> {
  private static final ImmutableSet<String> FOR_CLOSED_TOO =
      ImmutableSet.of("close", "isClosed", "isValid", "abort");

  private final Class<T> type;
  private final Map<Method, Method> implemented = new HashMap<>();

  /**
   * Throws if the class has a public method that the interface lacks, or that returns something
   * else.
   */
  Facade(Class<T> type, Class<? extends JdbcObject> implementation) {
    this.type = type;
    try {
      for (Method own : implementation.getMethods()) {
        if (own.getDeclaringClass() != Object.class) {
          Method declared = type.getMethod(own.getName(), own.getParameterTypes());
          checkArgument(
              declared.getReturnType() == own.getReturnType(), "%s differs from %s", own, declared);
          own.setAccessible(true);
          implemented.put(declared, own);
        }
      }
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(e);
    }
  }

  T over(JdbcObject target) {
    return Reflection.newProxy(
        type, (proxy, method, arguments) -> call(target, proxy, method, arguments));
  }

  private @Nullable Object call(
      JdbcObject target, Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Throwable {
    Method own = implemented.get(method);
    if (own == null && method.getDeclaringClass() == Object.class) {
      return given == null ? method.invoke(target) : proxy == given[0];
    } else if (!target.isOpen() && !FOR_CLOSED_TOO.contains(method.getName())) {
      throw SqlErrors.of(
          type == Connection.class ? SqlErrors.CLOSED_CONNECTION : SqlErrors.CLOSED,
          "the " + type.getSimpleName() + " is closed");
    }
    @Nullable Object[] arguments = given == null ? new Object[0] : given;
    if (own != null) {
      return invoke(own, target, arguments);
    } else if (method.getDeclaringClass() != Wrapper.class) {
      return target.otherwise(proxy, method, arguments);
    }
    Class<?> wanted = (Class<?>) requireNonNull(arguments[0]);
    Optional<Object> found =
        Stream.concat(Stream.of(proxy), target.wrapped()).filter(wanted::isInstance).findFirst();
    return method.getName().equals("unwrap")
        ? found.orElseThrow(
            () -> SqlErrors.unsupported("a " + type.getSimpleName() + " as " + wanted.getName()))
        : found.isPresent();
  }

  /** Calls a method, and throws what that throws, as JDBC would have it. */
  static @Nullable Object invoke(Method method, Object target, @Nullable Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw cause instanceof ColonnadeException failure
          ? SqlErrors.of(failure, SqlErrors.BAD_VALUE)
          : cause;
    }
  }
}
