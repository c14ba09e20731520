package dev.colonnade.formats.xlsx;

import com.google.common.io.ByteStreams;
import com.google.common.math.LongMath;
import dev.colonnade.engine.Progress;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.Archives;
import dev.colonnade.internal.text.Wording;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** The parts of a workbook's zip file, and the relationships that lead from one to another. */
final class ZipParts implements Closeable {
  /** A relationship. Its {@code type} is the last word of the URI, such as "worksheet". */
  record Link(String id, String type, String target) {}

  private final ZipFile zip;

  /** Names of parts are equal in any case. */
  private final Map<String, ZipEntry> entries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  ZipParts(Path file) throws IOException {
    try {
      this.zip = new ZipFile(file.toFile());
    } catch (ZipException | EOFException e) {
      throw unreadable("it is no zip archive, or not a whole one");
    }
    try {
      long unpacked = 0;
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entries.put(resolve("", entry.getName()), entry) != null && !entry.isDirectory()) {
          throw unreadable("it has two parts named " + Wording.excerpt(entry.getName()));
        }
        unpacked = LongMath.saturatedAdd(unpacked, Math.max(0, entry.getSize()));
      }
      Archives.checkExpansion(unpacked, Files.size(file));
    } catch (IOException | RuntimeException e) {
      zip.close();
      throw e;
    }
  }

  static InvalidInputException unreadable(String why) {
    return new InvalidInputException(
        "it is not an .xlsx workbook that can be read: " + why,
        "save it again as an ordinary .xlsx with no password, or as CSV; if it is CSV already, say"
            + " WITH format = 'csv'");
  }

  boolean has(String path) {
    return entries.containsKey(path);
  }

  XmlPart open(String path) {
    ZipEntry entry = entries.get(path);
    if (entry == null) {
      throw unreadable("it lacks the part " + Wording.excerpt(path));
    }
    try {
      return new XmlPart(path, verified(entry));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The library holds an entry neither to its stated size nor to its checksum. */
  private InputStream verified(ZipEntry entry) throws IOException {
    InputStream stated = ByteStreams.limit(zip.getInputStream(entry), Math.max(0, entry.getSize()));
    return new CheckedInputStream(stated, new CRC32()) {
      @Override
      public int read(byte[] buffer, int offset, int length) {
        Progress.stopIfInterrupted();
        try {
          int count = super.read(buffer, offset, length);
          if (count < 0 && getChecksum().getValue() != entry.getCrc()) {
            throw Archives.damaged();
          }
          return count;
        } catch (ZipException | EOFException e) {
          throw Archives.damaged();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }

  /** Returns the relationships of a part; or, for an empty path, those of the whole file. */
  List<Link> linksOf(String path) {
    String folder = path.substring(0, path.lastIndexOf('/') + 1);
    String listing = folder + "_rels/" + path.substring(folder.length()) + ".rels";
    List<Link> links = new ArrayList<>();
    if (has(listing)) {
      try (XmlPart xml = open(listing)) {
        while (xml.find("Relationship")) {
          String type = xml.attribute("Type");
          links.add(
              new Link(
                  xml.attribute("Id"),
                  type.substring(type.lastIndexOf('/') + 1),
                  resolve(folder, xml.attribute("Target"))));
        }
      }
    }
    return links;
  }

  /** Returns the paths of the parts that are there, among the links of this type. */
  Stream<String> targets(List<Link> links, String type) {
    return links.stream()
        .filter(link -> link.type.equals(type))
        .map(Link::target)
        .filter(this::has);
  }

  /** Some programs write a path as Windows does. */
  private static String resolve(String folder, String target) {
    String path = target.replace('\\', '/');
    return com.google.common.io.Files.simplifyPath(
            path.startsWith("/") ? path : "/" + folder + path)
        .substring(1);
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
