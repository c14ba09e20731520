package dev.colonnade.testkit;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.query.Session;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Values;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Does what {@link WithStore} says. It calls only what JUnit 5 and 6 both have. */
final class StoreExtension implements ParameterResolver, AfterEachCallback {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(StoreExtension.class);
  private static final Set<Class<?>> PROVIDED = Set.of(Store.class, Session.class, TestClock.class);

  /** What one test has. */
  private record Fixture(Store store, Session session, TestClock clock) implements AutoCloseable {
    @Override
    public void close() {
      store.close();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return PROVIDED.contains(parameter.getParameter().getType());
  }

  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (context.getTestMethod().isEmpty()) {
      throw new ParameterResolutionException(
          "each test has its own store: ask for it in the test, or in a @BeforeEach method");
    }
    Fixture fixture = context.getStore(NAMESPACE).get(Fixture.class, Fixture.class);
    if (fixture == null) {
      fixture = open(context);
      context.getStore(NAMESPACE).put(Fixture.class, fixture);
      fill(fixture.session(), settingsOf(context), context.getRequiredTestClass());
    }
    return Stream.of(fixture.store(), fixture.session(), fixture.clock())
        .filter(parameter.getParameter().getType()::isInstance)
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (context.getStore(NAMESPACE).remove(Fixture.class) instanceof Fixture fixture) {
      fixture.close();
    }
  }

  private static WithStore settingsOf(ExtensionContext context) {
    return AnnotationSupport.findAnnotation(context.getElement(), WithStore.class)
        .orElseGet(() -> settingsOf(context.getParent().orElseThrow()));
  }

  private static Fixture open(ExtensionContext context) {
    TestClock clock = new TestClock();
    Engine engine =
        context
            .getConfigurationParameter(WithStore.LOCATION)
            .filter(location -> !location.isBlank())
            .map(location -> EngineProvider.of(location).openTemporary(location))
            .orElseGet(EmbeddedEngine::inMemory);
    Store store = Store.on(engine, StoreOptions.defaults().withClock(clock));
    return new Fixture(store, Session.on(store).allowingFiles(), clock);
  }

  private static void fill(Session session, WithStore settings, Class<?> test) {
    List<Source> scripts =
        Stream.of(settings.schema()).map(name -> Source.read(locate(name, test))).toList();
    session.run(Reading.of(scripts, null).runnable());
    for (String entry : settings.data()) {
      List<String> parts = Splitter.on('=').limit(2).trimResults().splitToList(entry);
      if (parts.size() < 2) {
        throw new ExtensionConfigurationException(
            "@WithStore takes data as \"family=file\", not as \"" + entry + "\"");
      }
      QualifiedName family = session.scope().schema().resolve(parts.get(0)).name();
      session.execute(
          "COPY "
              + Printer.print(family.keyspace())
              + "."
              + Printer.print(family.name())
              + " FROM "
              + Values.toLiteral(locate(parts.get(1), test).toString()));
    }
  }

  private static Path locate(String name, Class<?> test) {
    URL resource = test.getClassLoader().getResource(CharMatcher.is('/').trimLeadingFrom(name));
    if (resource == null) {
      return Path.of(name);
    } else if (!resource.getProtocol().equals("file")) {
      throw new ExtensionConfigurationException(
          "@WithStore reads files, and "
              + name
              + " is packed in "
              + resource
              + ": put it among the test's own resources");
    }
    try {
      return Path.of(resource.toURI());
    } catch (URISyntaxException e) {
      throw new ExtensionConfigurationException("cannot read " + resource, e);
    }
  }
}
