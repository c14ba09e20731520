package dev.colonnade.samples;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Makes up the data of the school sample: {@code samples/school/grades.csv} is its output. The
 * pupils are synthetic, and the same on every run.
 */
public final class SchoolGrades {
  private static final long SEED = 2010;
  private static final int PUPILS = 240;
  private static final List<String> SUBJECTS =
      List.of("Biologie", "Français", "Géographie", "Mathématiques", "Physique");
  private static final List<String> GIVEN_NAMES =
      words(
          "Adèle Aïcha Amélie André Anaïs Benoît Björn Cécile Chloé Éloïse Émile François Gaël"
              + " Hélène Inès Jérôme João Léa Loïc Maëlle Marie Noé Océane Pierre Raphaël Søren"
              + " Théo Yann Zoé Zora");
  private static final List<String> FAMILY_NAMES =
      words(
          "Barthélemy Bérenger Chrétien Da_Conceição Diallo Dvořák Faure García Hébert Kaïdi L'Hôte"
              + " Le_Goff Lefèvre Lemaître Ménard Müller Muñoz N'Diaye Nguyễn Noël Öztürk Pétrin"
              + " Prévost Rivière");

  private SchoolGrades() {}

  /** Writes the data to the file that is named. */
  public static void main(String[] args) throws IOException {
    Files.writeString(Path.of(args[0]), csv());
  }

  /** Returns the data: grades out of 20, in half points, so that there are ties. */
  static String csv() {
    Random random = new Random(SEED);
    Map<String, Double> talents = new LinkedHashMap<>();
    while (talents.size() < PUPILS) {
      talents.put(
          pick(GIVEN_NAMES, random) + " " + pick(FAMILY_NAMES, random),
          11 + 2.2 * random.nextGaussian());
    }
    StringBuilder csv = new StringBuilder("student,subject,year,grade\n");
    for (int year = 2009; year <= 2011; year++) {
      for (Map.Entry<String, Double> pupil : talents.entrySet()) {
        for (String subject : SUBJECTS) {
          long halves =
              Math.max(
                  0, Math.min(40, Math.round(2 * (pupil.getValue() + 2 * random.nextGaussian()))));
          csv.append(
              pupil.getKey()
                  + ","
                  + subject
                  + ","
                  + year
                  + ","
                  + BigDecimal.valueOf(5 * halves, 1)
                  + "\n");
        }
      }
    }
    return csv.toString();
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> words(String text) {
    return Stream.of(text.split(" ")).map(word -> word.replace('_', ' ')).toList();
  }
}
