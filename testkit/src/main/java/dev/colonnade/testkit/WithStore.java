package dev.colonnade.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a fresh store. A test, and its {@code BeforeEach} and {@code AfterEach} methods,
 * may take the {@link dev.colonnade.Store}, a {@link dev.colonnade.query.Session} on it, and its
 * {@link TestClock} as parameters. The annotation that is nearest to the test counts.
 *
 * <p>A file is looked for on the class path, and then from the working directory.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(StoreExtension.class)
@SuppressWarnings("exports") // Only JUnit needs the extension.
public @interface WithStore {
  /**
   * The JUnit configuration parameter, or system property, that moves the stores from memory to a
   * cluster, such as {@code cassandra://127.0.0.1:9042}. Each test then has a keyspace of its own,
   * which is dropped after it.
   */
  String LOCATION = "colonnade.db";

  /** The scripts that make the schema, in any dialect. Their INSERTs and COPYs run too. */
  String[] schema();

  /** The files to load, each as {@code family=file}. */
  String[] data() default {};
}
