/** The store on disk, which {@code Store.open} finds by itself. */
module dev.colonnade.rocksdb {
  requires com.google.common;
  requires dev.colonnade;
  requires rocksdbjni;
  requires static org.jspecify;
  requires static com.google.errorprone.annotations;

  provides dev.colonnade.engine.EngineProvider with
      dev.colonnade.rocksdb.RocksProvider;
}
