package dev.colonnade.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a workbook of one sheet from its XML, in forms that no one library writes. */
final class WorkbookXml {
  private final Map<String, String> parts = new LinkedHashMap<>();
  private final List<String> tables = new ArrayList<>();
  private String namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
  private String relationships =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  private String rows = "";
  private String settings = "";
  private String styles = "";
  private String strings = "";

  static String text(String text) {
    return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
  }

  static String number(Object stored) {
    return "<c><v>" + stored + "</v></c>";
  }

  /** Adds a row, in which a cell is its XML, or a number, or else text. */
  @CanIgnoreReturnValue
  WorkbookXml row(Object... cells) {
    rows +=
        Stream.of(cells)
            .map(
                cell ->
                    cell instanceof String text
                        ? (text.startsWith("<") ? text : text(text))
                        : number(cell))
            .collect(joining("", "<row>", "</row>"));
    return this;
  }

  @CanIgnoreReturnValue
  WorkbookXml strict() {
    namespace = "http://purl.oclc.org/ooxml/spreadsheetml/main";
    relationships = "http://purl.oclc.org/ooxml/officeDocument/relationships";
    return this;
  }

  @CanIgnoreReturnValue
  WorkbookXml settings(String xml) {
    settings = xml;
    return this;
  }

  @CanIgnoreReturnValue
  WorkbookXml strings(String xml) {
    strings = xml;
    return this;
  }

  /** Gives the style 1 a format, by its code or the id of a built-in one. */
  @CanIgnoreReturnValue
  WorkbookXml format(String format) {
    boolean isBuiltIn = format.startsWith("id ");
    // The formats of tables have ids of their own, which may be those of a cell's.
    styles =
        """
        <numFmts><numFmt numFmtId='164' formatCode='%s'/></numFmts>
        <cellStyleXfs><xf numFmtId='9'/></cellStyleXfs>
        <cellXfs><xf numFmtId='0'/><xf numFmtId='%s'/></cellXfs>
        <dxfs><dxf><numFmt numFmtId='%<s' formatCode='0.00%%'/></dxf></dxfs>
        """
            .formatted(format, isBuiltIn ? format.substring(3) : "164");
    return this;
  }

  @CanIgnoreReturnValue
  WorkbookXml table(String name, String attributes, String... columns) {
    tables.add(
        "<table displayName='%s' %s><tableColumns>%s</tableColumns></table>"
            .formatted(
                name,
                attributes,
                Stream.of(columns).map("<tableColumn name='%s'/>"::formatted).collect(joining())));
    return this;
  }

  void saveIn(Folder folder) throws IOException {
    link("_rels/.rels", Map.of("xl/book.xml", "officeDocument"));
    link(
        "xl/_rels/book.xml.rels",
        ImmutableMap.of(
            "/xl/sheets/a.xml", "worksheet", "looks.xml", "styles", "texts.xml", "sharedStrings"));
    put(
        "xl/book.xml",
        "workbook",
        settings + "<sheets><sheet name='A' xmlns:r='" + relationships + "' r:id='r0'/></sheets>");
    put("xl/looks.xml", "styleSheet", styles);
    put("xl/texts.xml", "sst", strings);
    put("xl/sheets/a.xml", "worksheet", "<sheetData>" + rows + "</sheetData>");
    Map<String, String> links = new LinkedHashMap<>();
    for (String table : tables) {
      parts.put("xl/t" + links.size() + ".xml", table);
      links.put("../t" + links.size() + ".xml", "table");
    }
    link("xl/sheets/_rels/a.xml.rels", links);
    try (ZipOutputStream zip = new ZipOutputStream(folder.create("a.xlsx"))) {
      // So that a test can find a cell among the bytes.
      zip.setLevel(0);
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
  }

  private void put(String path, String root, String content) {
    parts.put(path, "<" + root + " xmlns='" + namespace + "'>" + content + "</" + root + ">");
  }

  private void link(String path, Map<String, String> typeOfTarget) {
    parts.put(
        path,
        Streams.mapWithIndex(
                typeOfTarget.entrySet().stream(),
                (link, i) ->
                    "<Relationship Id='r%d' Type='%s/%s' Target='%s'/>"
                        .formatted(i, relationships, link.getValue(), link.getKey()))
            .collect(joining("", "<Relationships>", "</Relationships>")));
  }
}
