package dev.colonnade.modeler;

/**
 * What to do about a finding. Either part may be empty.
 *
 * @param help in words
 * @param fix whole statements that can be pasted, in the language of the file, with comments
 */
public record Advice(String help, String fix) {
  static Advice ofHelp(String help) {
    return new Advice(help, "");
  }

  static Advice ofFix(String fix) {
    return new Advice("", fix);
  }

  /** Returns the lines that follow the message of a finding, each after a line break. */
  @Override
  public String toString() {
    return (help.isEmpty() ? "" : "\n  help: " + help)
        + (fix.isEmpty() ? "" : "\n  fix:\n" + fix.indent(4).stripTrailing());
  }
}
