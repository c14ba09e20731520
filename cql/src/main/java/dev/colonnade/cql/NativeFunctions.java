package dev.colonnade.cql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks one call against the functions that Cassandra 5 has. */
record NativeFunctions(TypeChecker typeChecker, Term.Call call) {
  private static final Pattern BLOB_CONVERSION = Pattern.compile("blobas(\\w+)|(\\w+)asblob");

  /** For each function with fixed types, its forms: the result and then the parameters. */
  private static final Map<String, List<List<CqlType>>> SIGNATURES =
      ImmutableMap.<String, List<List<CqlType>>>builder()
          .put("now", forms("timeuuid"))
          .put("uuid", forms("uuid"))
          .put("currenttimeuuid", forms("timeuuid"))
          .put("currenttimestamp", forms("timestamp"))
          .put("currentdate", forms("date"))
          .put("currenttime", forms("time"))
          .put("mintimeuuid", forms("timeuuid timestamp"))
          .put("maxtimeuuid", forms("timeuuid timestamp"))
          .put("todate", forms("date timeuuid", "date timestamp"))
          .put("totimestamp", forms("timestamp timeuuid", "timestamp date"))
          .put("tounixtimestamp", forms("bigint timeuuid", "bigint timestamp", "bigint date"))
          .put(
              "floor",
              forms(
                  "timestamp timestamp duration",
                  "timestamp timestamp duration timestamp",
                  "timestamp timeuuid duration",
                  "timestamp timeuuid duration timestamp",
                  "date date duration",
                  "date date duration date",
                  "time time duration"))
          .buildOrThrow();

  private static final Map<String, String> REMOVED =
      Map.of("dateof", "toTimestamp", "unixtimestampof", "toUnixTimestamp");

  private static List<List<CqlType>> forms(String... forms) {
    return Stream.of(forms)
        .map(form -> Splitter.on(' ').splitToStream(form).map(CqlType::of).toList())
        .toList();
  }

  /** Returns null if the type depends on where the call stands, or the function is the user's. */
  @Nullable CqlType resultType() {
    if (typeChecker.keyspace.functions.contains(call.function().stored())
        || (call.keyspace() != null
            && !CqlSchema.isSystem(call.keyspace())
            && !call.keyspace().equals(typeChecker.keyspace.name))) {
      call.parts().forEach(typeChecker::typeOf);
      return null;
    } else if (call.isAggregate()) {
      checkSelected();
    }
    // Each function has a name in snake case, and the older ones another in camel case.
    String name = call.function().stored().replace("_", "");
    return switch (name) {
      case "count" -> fixed("bigint", type -> true, "a column, or *");
      case "min", "max" -> only(type -> true, "a column");
      case "sum", "avg", "abs", "exp", "log", "log10", "round" ->
          only(CqlType::isNumber, "a number");
      case "writetime", "maxwritetime", "ttl" -> ofCell(name);
      case "token" ->
          apply(
              List.of(
                  Stream.concat(
                          Stream.of(CqlType.of("bigint")),
                          typeChecker.table.partitionKey().stream().map(Column::type))
                      .toList()));
      case "tojson" -> fixed("text", type -> true, "a value");
      case "fromjson" -> {
        only(type -> type.is("text", "ascii"), "text");
        yield null;
      }
      case "mapkeys", "mapvalues" -> ofMap(name.equals("mapkeys"));
      case "collectioncount" -> fixed("int", CqlType::isCollection, "a collection");
      case "collectionmin", "collectionmax", "collectionsum", "collectionavg" ->
          ofElements(name.equals("collectionsum") || name.equals("collectionavg"));
      case "similaritycosine", "similarityeuclidean", "similaritydotproduct" -> similarity();
      case "masknull", "maskdefault", "maskreplace", "maskinner", "maskouter" -> masked();
      case "maskhash" -> {
        masked();
        yield CqlType.of("blob");
      }
      default -> apply(signaturesOf(name));
    };
  }

  private CqlType fixed(String result, Predicate<CqlType> suits, String wanted) {
    only(suits, wanted);
    return CqlType.of(result);
  }

  @CanIgnoreReturnValue
  private @Nullable CqlType masked() {
    if (call.parts().isEmpty()) {
      throw wrongArguments("the value to mask");
    }
    return typeChecker.typeOf(call.parts().get(0));
  }

  private List<List<CqlType>> signaturesOf(String name) {
    Matcher conversion = BLOB_CONVERSION.matcher(name);
    if (conversion.matches()) {
      String other = requireNonNullElse(conversion.group(1), conversion.group(2));
      if (CqlType.NATIVE_NAMES.contains(other) && !other.equals("blob")) {
        return forms(conversion.group(1) != null ? other + " blob" : "blob " + other);
      }
    }
    List<List<CqlType>> forms = SIGNATURES.get(name);
    if (forms != null) {
      return forms;
    }
    Place place = call.function().place();
    String problem = "Cassandra 5 has no function " + call.function().cited();
    String successor = REMOVED.get(name);
    throw successor != null
        ? Refusal.invalid(place, problem, "call " + successor + " in its place")
            .correctedTo(successor)
        : Refusal.invalid(
            place,
            problem,
            Wording.suggest(
                name,
                SIGNATURES.keySet(),
                "if it is your own, first give the file that creates it"));
  }

  private CqlType apply(List<List<CqlType>> forms) {
    List<Term> arguments = call.parts();
    arguments.forEach(typeChecker::typeOf);
    if (forms.size() == 1 && forms.get(0).size() == arguments.size() + 1) {
      for (int i = 0; i < arguments.size(); i++) {
        typeChecker.check(
            arguments.get(i),
            forms.get(0).get(i + 1),
            "argument " + (i + 1) + " of " + call.function().cited());
      }
    }
    List<List<CqlType>> fitting =
        forms.stream()
            .filter(form -> form.size() == arguments.size() + 1)
            .filter(
                form ->
                    IntStream.range(0, arguments.size())
                        .allMatch(i -> typeChecker.fits(arguments.get(i), form.get(i + 1))))
            .toList();
    if (fitting.isEmpty()) {
      throw wrongArguments(
          forms.stream()
              .map(form -> "(" + Wording.list(form.subList(1, form.size())) + ")")
              .collect(joining(" or ")));
    } else if (fitting.size() > 1 && arguments.get(0) instanceof Term.Marker marker) {
      throw Refusal.invalid(
          marker.place(),
          call.function().cited() + " takes several types, and this marker has none",
          "say which, as in (" + fitting.get(0).get(1) + ") " + marker);
    }
    return fitting.get(0).get(0);
  }

  /** Checks a call with one argument, and returns the type of that if it has one. */
  @CanIgnoreReturnValue
  private @Nullable CqlType only(Predicate<CqlType> suits, String wanted) {
    CqlType type = call.parts().size() == 1 ? typeChecker.typeOf(call.parts().get(0)) : null;
    if (call.parts().size() != 1 || (type != null && !suits.test(type))) {
      throw wrongArguments(wanted);
    }
    return type;
  }

  private CqlType ofCell(String function) {
    checkSelected();
    CqlType type = only(unused -> true, "a column");
    Term argument = call.parts().get(0);
    if (type == null || argument instanceof Term.Call || argument.columns().findAny().isEmpty()) {
      throw wrongArguments("a column");
    }
    Column column = typeChecker.table.column(argument.columns().findFirst().orElseThrow());
    if (column.isKey()) {
      throw Refusal.invalid(
          call.place(),
          column.name().cited() + " is in the primary key, which has no " + function,
          "ask it of a column outside the key");
    }
    CqlType result = CqlType.of(function.equals("ttl") ? "int" : "bigint");
    return type.isMultiCell() && !function.equals("maxwritetime")
        ? CqlType.of(CqlType.Kind.LIST, List.of(result))
        : result;
  }

  private @Nullable CqlType ofMap(boolean isKeys) {
    CqlType map = only(type -> type.kind() == CqlType.Kind.MAP, "a map");
    return map == null
        ? null
        : isKeys
            ? CqlType.of(CqlType.Kind.SET, List.of(map.keys()))
            : CqlType.of(CqlType.Kind.LIST, List.of(map.values()));
  }

  private @Nullable CqlType ofElements(boolean needsNumbers) {
    CqlType collection =
        only(
            type ->
                type.isCollection()
                    && type.kind() != CqlType.Kind.MAP
                    && (!needsNumbers || type.values().isNumber()),
            "a list or a set" + (needsNumbers ? " of numbers" : ""));
    return collection == null ? null : collection.values();
  }

  private CqlType similarity() {
    CqlType vector =
        call.parts().stream()
            .flatMap(part -> Stream.ofNullable(typeChecker.typeOf(part)))
            .findFirst()
            .orElse(null);
    if (vector == null || vector.kind() != CqlType.Kind.VECTOR || !vector.values().is("float")) {
      throw wrongArguments("two vectors of floats");
    }
    return apply(List.of(List.of(CqlType.of("float"), vector, vector)));
  }

  private void checkSelected() {
    if (!typeChecker.selects) {
      throw Refusal.invalid(
          call.place(), call.function().cited() + " can only be selected", "give a value here");
    }
  }

  private Refusal wrongArguments(String wanted) {
    return Refusal.invalid(
        call.place(),
        Wording.excerpt(call.toString()) + " has the wrong arguments",
        call.function().cited() + " takes " + wanted);
  }
}
