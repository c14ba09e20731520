package dev.colonnade.formats.xlsx;

import com.google.common.base.Ascii;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A workbook that is open for reading. */
public final class XlsxFile implements Closeable {
  private final ZipParts parts;
  private final List<Sheet> sheets = new ArrayList<>();
  private final CellDecoder cells;
  private final boolean isExport;

  /** Opens a file, whose distinct texts may take half of {@code heapBytes}. */
  public XlsxFile(Path file, long heapBytes) throws IOException {
    this.parts = new ZipParts(file);
    try {
      String main =
          parts.targets(parts.linksOf(""), "officeDocument").findFirst().orElse("xl/workbook.xml");
      List<ZipParts.Link> links = parts.linksOf(main);
      this.isExport = applicationOf(parts).equals(SheetOutput.APPLICATION);
      DateSystem dates = DateSystem.FROM_1900;
      boolean isUncalculated = false;
      try (XmlPart xml = parts.open(main)) {
        while (xml.next()) {
          switch (xml.name()) {
            case "workbookPr" -> dates = xml.flag("date1904") ? DateSystem.FROM_1904 : dates;
            case "calcPr" -> isUncalculated = xml.flag("fullCalcOnLoad");
            case "sheet" -> addSheet(xml, links);
            default -> {}
          }
        }
      }
      if (sheets.isEmpty()) {
        throw ZipParts.unreadable("it has no worksheet");
      }
      this.cells =
          new CellDecoder(
              stringsOf(links, heapBytes), formatsOf(links), dates, isUncalculated, isExport);
    } catch (RuntimeException e) {
      parts.close();
      throw e;
    }
  }

  private static String applicationOf(ZipParts parts) {
    if (!parts.has("docProps/app.xml")) {
      return "";
    }
    try (XmlPart xml = parts.open("docProps/app.xml")) {
      return xml.find("Application") ? xml.text() : "";
    }
  }

  /** A chart or a dialog is listed as a sheet too, and has no cells. */
  private void addSheet(XmlPart xml, List<ZipParts.Link> links) {
    String id = xml.attribute("id");
    boolean isVisible = !Ascii.toLowerCase(xml.attribute("state")).endsWith("hidden");
    for (ZipParts.Link link : links) {
      if (link.id().equals(id) && link.type().equals("worksheet")) {
        sheets.add(
            new Sheet(SheetText.decode(xml.attribute("name")), isVisible, link.target(), this));
      }
    }
  }

  private SharedStrings stringsOf(List<ZipParts.Link> links, long heapBytes) {
    SharedStrings strings = new SharedStrings();
    for (String path : parts.targets(links, "sharedStrings").limit(1).toList()) {
      try (XmlPart xml = parts.open(path)) {
        strings.load(xml, heapBytes);
      }
    }
    return strings;
  }

  private List<NumberFormat> formatsOf(List<ZipParts.Link> links) {
    Optional<String> path = parts.targets(links, "styles").findFirst();
    if (path.isEmpty()) {
      return List.of();
    }
    try (XmlPart xml = parts.open(path.get())) {
      return NumberFormat.ofStyles(xml);
    }
  }

  /** Returns its worksheets, of which it has at least one. */
  public List<Sheet> sheets() {
    return Collections.unmodifiableList(sheets);
  }

  /** Returns whether Colonnade wrote it, and no other program has saved it since. */
  public boolean isExport() {
    return isExport;
  }

  ZipParts parts() {
    return parts;
  }

  CellDecoder cells() {
    return cells;
  }

  @Override
  public void close() throws IOException {
    parts.close();
  }
}
