/**
 * The store on disk. RocksDB supplies the commit log, the memtables and the SSTables; each family
 * and view is a RocksDB column family. Having this module on the class path is all that it takes.
 */
@NullMarked
package dev.colonnade.rocksdb;

import org.jspecify.annotations.NullMarked;
