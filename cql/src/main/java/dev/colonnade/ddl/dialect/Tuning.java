package dev.colonnade.ddl.dialect;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.colonnade.ddl.tree.Identifier;
import java.util.Set;

/**
 * The options of cassandra-cli and storage-conf.xml that change how fast a family is, but not what
 * it holds.
 */
final class Tuning {
  /** In lower case and without underscores, which is all that the dialects differ in. */
  private static final Set<String> OPTIONS =
      ImmutableSet.copyOf(
          Splitter.on(' ')
              .split(
                  "bloomfilterfpchance caching cellsperrowtocache comment compaction"
                      + " compactionstrategy compactionstrategyclass compactionstrategyoptions"
                      + " compression compressionoptions compressionparameters"
                      + " dclocalreadrepairchance flushperiodinminutes gcgrace gcgraceseconds id"
                      + " indexinterval keycachesaveperiod keycachesaveperiodinseconds keyscached"
                      + " keyscachedfraction maxcompactionthreshold maxindexinterval"
                      + " memtableflushafter memtableflushperiodinms memtableoperations"
                      + " memtablethroughput mincompactionthreshold minindexinterval"
                      + " populateiocacheonflush readrepairchance replicateonwrite"
                      + " rowcachekeystosave rowcacheprovider rowcachesaveperiod"
                      + " rowcachesaveperiodinseconds rowscached speculativeretry"));

  private Tuning() {}

  /** Ignores an option, and lists it unless it is known to be mere tuning. */
  static void passOver(Identifier option, Approximations approximations) {
    if (!OPTIONS.contains(Ascii.toLowerCase(option.toString()).replace("_", ""))) {
      approximations.add(
          option.place(), "passed over the option '" + option + "', which is not known");
    }
  }
}
