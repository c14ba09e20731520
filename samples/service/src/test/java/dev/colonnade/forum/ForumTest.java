package dev.colonnade.forum;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.Store;
import dev.colonnade.node.CassandraNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The node starts while the embedded store is tried. */
@TestMethodOrder(MethodOrderer.MethodName.class)
class ForumTest {
  private static CassandraNode node;

  private final HttpClient client = HttpClient.newHttpClient();
  private URI site;

  @BeforeAll
  static void startNode() {
    node = new CassandraNode(Map.of());
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void embedded(@TempDir Path directory) {
    tryOn(directory.toString());
  }

  @Test
  void onANode() {
    tryOn("cassandra://127.0.0.1:" + node.awaitStart().address().getPort() + "/forum");
  }

  private void tryOn(String location) {
    try (ConfigurableApplicationContext application =
        SpringApplication.run(
            ForumApplication.class,
            "--forum.store=" + location,
            "--server.port=0",
            "--logging.level.root=warn",
            "--spring.main.banner-mode=off")) {
      site =
          URI.create(
              "http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port"));

      assertEquals(201, post("/accounts", "{'name': 'Zoé', 'greeting': 'Hello'}").join());
      assertEquals(409, post("/accounts", "{'name': 'ZOÉ', 'greeting': 'Me too'}").join());
      assertEquals(400, post("/accounts", "{'greeting': 'Nameless'}").join());
      assertEquals(201, post("/accounts/zo%C3%A9/posts", "{'body': 'Again'}").join());
      assertEquals(404, post("/accounts/nobody/posts", "{'body': 'Lost'}").join());

      List<CompletableFuture<Integer>> rivals =
          Stream.generate(() -> post("/accounts", "{'name': 'max', 'greeting': 'First'}"))
              .limit(6)
              .toList();
      assertThat(rivals.stream().map(CompletableFuture::join))
          .containsExactlyInAnyOrder(201, 409, 409, 409, 409, 409);

      assertThat(get("/accounts/Zo%C3%A9/posts")).containsSubsequence("Again", "Hello");
      assertEquals(
          "[{'name':'Zoé','posts':2},{'name':'max','posts':1}]",
          get("/most-active").replace('"', '\''));
      Store store = application.getBean(Store.class);
      assertEquals(3, store.family("post").scan().count(), "a refused greeting is rolled back");
      assertEquals(List.of(), store.verify().problems());
    }
  }

  private CompletableFuture<Integer> post(String path, String json) {
    return send(HttpRequest.newBuilder(site.resolve(path))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"'))))
        .thenApply(HttpResponse::statusCode);
  }

  private String get(String path) {
    return send(HttpRequest.newBuilder(site.resolve(path))).join().body();
  }

  private CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
    return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
