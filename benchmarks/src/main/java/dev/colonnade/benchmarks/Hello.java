package dev.colonnade.benchmarks;

/** The peer of a whole command: the least that a JVM can do. */
public final class Hello {
  private Hello() {}

  /** Prints a word. */
  public static void main(String[] args) {
    System.out.println("hello");
  }
}
