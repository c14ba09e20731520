package dev.colonnade.modeler.design;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.colonnade.Store;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.bound.NamedWrite;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.node.CassandraNode;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.ModelWorkload;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sample models go from entities to a running store. */
class SamplesTest {
  static String modelOf(String sample) {
    return Source.read(CassandraNode.ROOT.resolve("samples/" + sample + "/model.ddl")).text();
  }

  static Stream<Arguments> samples() {
    return Stream.of(
        arguments(
            "rubis",
            "EXPECT user (RECORDS 20); EXPECT item (RECORDS 300); EXPECT bid (RECORDS 600); EXPECT"
                + " purchase (RECORDS 300); EXPECT comment (RECORDS 90); EXPECT category (RECORDS"
                + " 3);"),
        arguments(
            "chat",
            "EXPECT person (RECORDS 20); EXPECT room (RECORDS 30); EXPECT membership (RECORDS 90);"
                + " EXPECT message (RECORDS 400);"),
        arguments(
            "feed",
            "EXPECT account (RECORDS 30); EXPECT follow (RECORDS 150); EXPECT post (RECORDS 300,"
                + " tags DISTINCT 9);"),
        arguments(
            "sensors",
            "EXPECT sensor (RECORDS 6, network DISTINCT 2); EXPECT reading (RECORDS 500) FOR 1"
                + " DAYS;"));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void eachQueryHasItsAnswerOnTheEntitiesAlone(String sample, String sizes) {
    String stated = modelOf(sample);
    // These have other designs: one with no celebrity, and one with no figures at all.
    for (String model :
        ImmutableSet.of(
            stated,
            stated.replaceAll(", \\w+ LARGEST \\d+", ""),
            stated.replaceAll("EXPECT .*", ""))) {
      compare(model, new ModelWorkload(stated + sizes, 1));
    }
  }

  private static void compare(String model, ModelWorkload workload) {
    Premises premises = new Premises(Model.parse(model).bound());
    try (Store designed = Store.inMemory(DesignerTest.design(model).model().schema());
        Store plain = Store.inMemory(premises.provisional)) {
      workload.load(Session.on(designed));
      workload.load(Session.on(plain));
      for (int round = 0; round < 10; round++) {
        for (NamedWrite write : premises.model.writes()) {
          Object[] arguments = workload.argumentsFor(write.label());
          Session.on(designed).execute(workload.callOf(write.label()), arguments);
          Session.on(plain).execute(write.write(), List.of(arguments));
        }
        for (Query query : premises.model.queries()) {
          Object[] arguments = workload.argumentsFor(query.label());
          Select select = premises.selectOf(query).withFiltering(true);
          Rows answer = Session.on(designed).query(workload.callOf(query.label()), arguments);
          Rows expected = (Rows) Session.on(plain).execute(select, List.of(arguments));
          assertThat(answer.headings()).isEqualTo(expected.headings());
          assertThat(Lists.transform(answer.toList(), Object::toString))
              .as(query.label())
              .containsExactlyInAnyOrderElementsOf(
                  Lists.transform(expected.toList(), Object::toString));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rubis", "chat", "feed"})
  void checkFindsNothing(String sample) {
    assertThat(DesignerTest.design(modelOf(sample)).findings()).isEmpty();
  }

  @Test
  void aSensorThatMovesToAnotherNetworkTakesAllItsReadingsAlong() {
    assertThat(DesignerTest.design(modelOf("sensors")).findings())
        .singleElement()
        .satisfies(
            finding ->
                assertThat(finding.message())
                    .startsWith("a write of 'sensor' changes about 259,200 of the rows"));
  }

  @Test
  void oneCelebrityTurnsAFanOutIntoAMerge() {
    String model = modelOf("feed");
    assertThat(Designer.design(Model.parse(model)))
        .contains("Served by a merge on read. The runner-up, a fan-out on write, would save");
    assertThat(Designer.design(Model.parse(model.replace(", followee LARGEST 5000000", ""))))
        .doesNotContain("Served by a merge on read");
    assertThat(DesignerTest.design(model + "EXPECT home (CALLS 50000 PER SECOND)").findings())
        .isNotEmpty()
        .allMatch(
            finding -> Set.of(Finding.Code.HOT_ROW, Finding.Code.FAN_OUT).contains(finding.code()));
  }
}
