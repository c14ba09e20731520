package dev.colonnade.ddl.dialect;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.colonnade.cql.LexicalFaults;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.io.StringReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads a storage-conf.xml into a schema. Names match in any case, and no other file is opened. */
final class StorageConfReader extends DefaultHandler {
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\$\\{[^${}]*+}|\\{\\{[^{}]*+}}|%s\\b|@\\w++@");

  private final Source source;
  private final MergedSchema schema;
  private final Approximations approximations;
  private final Faults faults;
  private final XmlPlaces places;

  private @Nullable Locator locator;
  private @Nullable Name keyspace;
  private boolean foundKeyspace;

  StorageConfReader(
      Source source, MergedSchema schema, Approximations approximations, Faults faults) {
    this.source = source;
    this.schema = schema;
    this.approximations = approximations;
    this.faults = faults;
    this.places = new XmlPlaces(source);
  }

  void read() {
    try {
      parser().parse(new InputSource(new StringReader(source.text())), this);
    } catch (SAXParseException e) {
      throw places
          .at(e.getLineNumber(), e.getColumnNumber())
          .error(
              "this cannot be read as XML: " + Wording.visible(String.valueOf(e.getMessage())),
              "correct it; for another language, give --from ddl, --from cql or --from cli");
    } catch (SAXException | IOException e) {
      throw new Place(source, 0, 0)
          .error("this cannot be read as XML: " + e.getMessage(), "check its first lines");
    }
    if (!foundKeyspace) {
      throw new Place(source, 0, 0)
          .error(
              "this XML declares no keyspace",
              "a storage-conf.xml has <Keyspace Name=\"…\"> elements, with <ColumnFamily> elements"
                  + " in them");
    }
  }

  private static SAXParser parser() {
    try {
      SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
      factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
      factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
      SAXParser parser = factory.newSAXParser();
      parser.setProperty("jdk.xml.maxElementDepth", String.valueOf(Values.MAX_DEPTH));
      return parser;
    } catch (ParserConfigurationException | SAXException e) {
      throw new IllegalStateException("the JDK's XML parser lacks a standard feature", e);
    }
  }

  @Override
  public void setDocumentLocator(Locator locator) {
    this.locator = locator;
  }

  @Override
  public void skippedEntity(String name) {
    Locator at = requireNonNull(locator);
    throw places
        .at(at.getLineNumber(), at.getColumnNumber())
        .error(
            "the entity '" + Wording.excerpt(name) + "' is outside this file, and is not read",
            "put its text in its place");
  }

  @Override
  public void startElement(String uri, String localName, String element, Attributes attributes) {
    boolean isKeyspace = isKeyspace(element);
    if (!isKeyspace && !Ascii.equalsIgnoreCase(element, "ColumnFamily")) {
      return;
    }
    Locator at = requireNonNull(locator);
    Place tag = places.tagBefore(at.getLineNumber(), at.getColumnNumber());
    checkFilledIn(attributes, tag);
    if (isKeyspace) {
      Identifier name = nameOf(attributes, tag);
      schema.createKeyspace(name);
      keyspace = name.name();
      foundKeyspace = true;
    } else {
      faults.attempt(tag, () -> schema.create(family(attributes, tag), /* ifNotExists= */ false));
    }
  }

  @Override
  public void endElement(String uri, String localName, String element) {
    if (isKeyspace(element)) {
      keyspace = null;
    }
  }

  /** Before Cassandra 0.4, a keyspace was called a table. */
  private static boolean isKeyspace(String element) {
    return Ascii.equalsIgnoreCase(element, "Keyspace") || Ascii.equalsIgnoreCase(element, "Table");
  }

  private static void checkFilledIn(Attributes attributes, Place tag) {
    for (int i = 0; i < attributes.getLength(); i++) {
      Matcher placeholder = PLACEHOLDER.matcher(attributes.getValue(i));
      if (!Ascii.equalsIgnoreCase(attributes.getQName(i), "Comment") && placeholder.find()) {
        throw LexicalFaults.template(tag, placeholder.group());
      }
    }
  }

  private static Identifier nameOf(Attributes attributes, Place tag) {
    for (int i = 0; i < attributes.getLength(); i++) {
      if (Ascii.equalsIgnoreCase(attributes.getQName(i), "Name")) {
        String name = attributes.getValue(i).strip();
        return new Identifier(tag.check(() -> Name.of(name)), tag);
      }
    }
    throw tag.error("this element has no name", "add Name=\"…\"");
  }

  private ThriftFamily family(Attributes attributes, Place tag) {
    if (keyspace == null) {
      throw tag.error(
          "this column family is in no keyspace", "move it into a <Keyspace Name=\"…\">");
    }
    ThriftFamily family =
        new ThriftFamily(new Reference(keyspace, nameOf(attributes, tag).name(), tag));
    // Row keys were strings until Cassandra 0.7.
    family.keyValidator = ThriftFamily.Typed.parse("UTF8Type", tag);
    for (int i = 0; i < attributes.getLength(); i++) {
      String value = attributes.getValue(i).strip();
      switch (Ascii.toLowerCase(attributes.getQName(i))) {
        case "name" -> {}
        case "columntype" -> family.setColumnType(value, tag);
        case "comparewith" -> family.comparator = ThriftFamily.Typed.parse(value, tag);
        case "comparesubcolumnswith" -> family.subcomparator = ThriftFamily.Typed.parse(value, tag);
        case "columnsort" -> {
          family.comparator = ThriftFamily.Typed.parse("UTF8Type", tag);
          if (!Ascii.equalsIgnoreCase(value, "Name")) {
            approximations.add(
                tag,
                "ColumnSort=\""
                    + Wording.excerpt(value)
                    + "\" is not carried: columns sort by name");
          }
        }
        default ->
            Tuning.passOver(new Identifier(Name.of(attributes.getQName(i)), tag), approximations);
      }
    }
    return family;
  }
}
