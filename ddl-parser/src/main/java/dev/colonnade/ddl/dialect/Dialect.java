package dev.colonnade.ddl.dialect;

import com.google.common.base.Ascii;

/** The languages that a schema file can be in. */
public enum Dialect {
  DDL,
  CQL,
  CLI,
  XML;

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
