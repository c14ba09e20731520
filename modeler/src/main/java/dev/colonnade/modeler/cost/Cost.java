package dev.colonnade.modeler.cost;

/**
 * What a statement, or a part of its work, takes on a cluster. A figure that EXPECT leaves open is
 * NaN.
 *
 * @param steps how many reads wait for an answer, one after another
 * @param commits lightweight transactions
 */
public record Cost(
    double steps,
    double partitionsRead,
    double recordsRead,
    double recordsWritten,
    double commits) {
  /** That of no work. */
  public static final Cost NONE = new Cost(0, 0, 0, 0, 0);

  // In the reads of one partition. docs/modeling.md says where these come from.
  private static final double STEP = 5;
  private static final double RECORD_READ = 0.1;
  private static final double RECORD_WRITTEN = 10;
  private static final double COMMIT = 10;

  // Each second. One row is on the same few nodes, and its commits come one after another.
  private static final double MOST_COMMITS = 1_000;
  private static final double MOST_REQUESTS = 10_000;

  static Cost reading(double partitions, double records) {
    return new Cost(0, partitions, records, 0, 0);
  }

  static Cost writing(double records, double commits) {
    return new Cost(0, 0, 0, records, commits);
  }

  /** Returns the cost of both. */
  public Cost plus(Cost other) {
    return new Cost(
        steps + other.steps,
        partitionsRead + other.partitionsRead,
        recordsRead + other.recordsRead,
        recordsWritten + other.recordsWritten,
        commits + other.commits);
  }

  /** Returns the cost of doing it so many times. */
  public Cost times(double count) {
    return count == 0
        ? NONE
        : new Cost(
            product(steps, count),
            product(partitionsRead, count),
            product(recordsRead, count),
            product(recordsWritten, count),
            product(commits, count));
  }

  /** Nothing is nothing, however often it is done. */
  private static double product(double figure, double count) {
    return figure == 0 ? 0 : figure * count;
  }

  /**
   * For what one row takes each second, returns the part of what it can take. From 1 on, it is hot.
   */
  public double strain() {
    return Math.max(commits / MOST_COMMITS, (partitionsRead + recordsWritten) / MOST_REQUESTS);
  }

  /** Returns the one number by which designs are compared. */
  public double units() {
    return STEP * steps
        + partitionsRead
        + RECORD_READ * recordsRead
        + RECORD_WRITTEN * recordsWritten
        + COMMIT * commits;
  }
}
