package dev.colonnade.testkit.internal.sql;

import java.util.List;

/** Random families with records and views, and random SELECTs of them. */
interface Scenario {
  /** Returns the statements that make and fill the families and the views. */
  List<Text> setUp();

  /** Returns the names of the views. */
  List<String> views();

  Question draw();
}
