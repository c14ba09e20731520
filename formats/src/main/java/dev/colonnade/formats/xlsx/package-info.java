/**
 * Reads and writes the .xlsx workbooks of ECMA-376. The reader streams their XML and goes by local
 * names, which Transitional and Strict workbooks share.
 */
@NullMarked
package dev.colonnade.formats.xlsx;

import org.jspecify.annotations.NullMarked;
