package dev.colonnade.modeler.generate;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.palantir.javapoet.CodeBlock;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.lang.model.SourceVersion;

/** Gives out the names of one scope of Java. Not thread-safe. */
final class JavaNames {
  /** What the generated code uses itself, what Object has, and what would hide a package. */
  private static final ImmutableSet<String> RESERVED =
      ImmutableSet.of(
          "session",
          "row",
          "prepared",
          "prepare",
          "schema",
          "results",
          "clone",
          "equals",
          "finalize",
          "getClass",
          "hashCode",
          "notify",
          "notifyAll",
          "toString",
          "wait",
          "yield",
          "java",
          "dev",
          "com",
          "org");

  private final Set<String> taken = new HashSet<>();

  /**
   * Returns a free name in camel case, of the ASCII letters and digits that are left of any name.
   */
  String of(String name) {
    String plain = Normalizer.normalize(name, Normalizer.Form.NFD).replaceAll("\\p{M}", "");
    String joined =
        Splitter.onPattern("[^A-Za-z0-9]")
            .omitEmptyStrings()
            .splitToStream(plain)
            .map(
                word ->
                    capitalized(
                        word.equals(Ascii.toUpperCase(word)) ? Ascii.toLowerCase(word) : word))
            .collect(joining());
    String stem =
        joined.isEmpty() || Character.isDigit(joined.charAt(0))
            ? "value" + joined
            : Ascii.toLowerCase(joined.charAt(0)) + joined.substring(1);
    String first = RESERVED.contains(stem) || SourceVersion.isKeyword(stem) ? stem + "_" : stem;
    // The files of two nested classes must differ in more than case.
    return IntStream.iterate(1, i -> i + 1)
        .mapToObj(i -> i == 1 ? first : stem + i)
        .filter(each -> taken.add(Ascii.toLowerCase(each)))
        .findFirst()
        .orElseThrow();
  }

  static String capitalized(String name) {
    return Ascii.toUpperCase(name.charAt(0)) + name.substring(1);
  }

  /**
   * Returns a statement as Javadoc, in which nothing is a tag, an escape or the end of the comment.
   */
  static CodeBlock javadocOf(String statement) {
    String text =
        Pattern.compile("[&<>@\\\\]|(?<=\\*)/|[\\p{Cc}&&[^\\n]]")
            .matcher(statement)
            .replaceAll(
                each ->
                    Character.isISOControl(each.group().charAt(0))
                        ? " "
                        : "&#" + (int) each.group().charAt(0) + ";");
    return CodeBlock.of("Runs this statement.\n\n<pre>\n$L\n</pre>\n", text);
  }
}
