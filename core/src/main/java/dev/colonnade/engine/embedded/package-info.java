/**
 * The engine that runs in this process, over any sorted map of bytes. Last-write-wins, tombstones
 * and the stored form of a cell are written here once, for memory and for RocksDB.
 */
@NullMarked
package dev.colonnade.engine.embedded;

import org.jspecify.annotations.NullMarked;
