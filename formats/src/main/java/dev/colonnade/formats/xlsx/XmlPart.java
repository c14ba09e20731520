package dev.colonnade.formats.xlsx;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import com.google.common.primitives.Ints;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** One pass over the elements of a part of a workbook. Not thread-safe. */
final class XmlPart implements AutoCloseable {
  private static final XMLInputFactory PARSERS = new InputFactoryImpl();

  static {
    PARSERS.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    // Or else an error in text would be thrown later, and unchecked.
    PARSERS.setProperty("com.ctc.wstx.lazyParsing", false);
  }

  private final String path;
  private final InputStream bytes;
  private final XMLStreamReader xml;
  private int depth;

  XmlPart(String path, InputStream bytes) {
    this.path = path;
    this.bytes = bytes;
    try {
      this.xml = PARSERS.createXMLStreamReader(bytes);
    } catch (XMLStreamException e) {
      throw damaged("is not XML");
    }
  }

  /** Moves to the next element, and returns false at the end of the part. */
  boolean next() {
    return nextWithin(0);
  }

  /** Moves to the next element of this name, and returns false if there is none. */
  boolean find(String name) {
    while (next()) {
      if (name().equals(name)) {
        return true;
      }
    }
    return false;
  }

  /** Returns how deep the current element is. The root is at 1. */
  int depth() {
    return depth;
  }

  /** Moves to the next element inside the open one at this depth, or returns false at its end. */
  boolean nextWithin(int outer) {
    try {
      while (depth >= outer && xml.hasNext()) {
        int event = xml.next();
        if (event == XMLStreamConstants.START_ELEMENT) {
          depth++;
          return true;
        } else if (event == XMLStreamConstants.END_ELEMENT) {
          depth--;
        }
      }
      return false;
    } catch (XMLStreamException e) {
      throw damaged("is not well-formed XML");
    }
  }

  /** Moves to the next child of the open element at this depth, or returns false at its end. */
  boolean nextChild(int parent) {
    while (nextWithin(parent)) {
      if (depth == parent + 1) {
        return true;
      }
    }
    return false;
  }

  String name() {
    return xml.getLocalName();
  }

  /** Returns an attribute in any namespace; empty, if there is none. */
  String attribute(String name) {
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      if (xml.getAttributeLocalName(i).equals(name)) {
        return xml.getAttributeValue(i);
      }
    }
    return "";
  }

  int count(String attribute, int otherwise) {
    return requireNonNullElse(Ints.tryParse(attribute(attribute)), otherwise);
  }

  boolean flag(String attribute) {
    return attribute(attribute).equals("1") || attribute(attribute).equals("true");
  }

  /** Returns the content of the current element, and moves to its end. */
  String text() {
    try {
      depth--;
      return xml.getElementText();
    } catch (XMLStreamException e) {
      throw damaged("is not well-formed XML");
    }
  }

  /** Returns the runs of the current element as one text, without their phonetic readings. */
  String richText() {
    StringBuilder text = new StringBuilder();
    boolean isPhonetic = false;
    for (int outer = depth; nextWithin(outer); ) {
      isPhonetic = depth == outer + 1 ? name().equals("rPh") : isPhonetic;
      if (!isPhonetic && name().equals("t")) {
        text.append(text());
      }
    }
    return text.toString();
  }

  InvalidInputException damaged(String how) {
    return ZipParts.unreadable("its part " + Wording.excerpt(path) + " " + how);
  }

  @Override
  public void close() {
    try {
      bytes.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
