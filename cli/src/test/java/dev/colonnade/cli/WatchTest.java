package dev.colonnade.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class WatchTest {
  private static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(20);
    }
  }

  @Test
  @Timeout(120)
  void eachSaveRedrawsAndAFaultyOneDoesNotEndIt(@TempDir Path directory) throws Exception {
    Path schema =
        Files.writeString(directory.resolve("a.ddl"), "CREATE COLUMN FAMILY apples (KEY (id int))");
    Path page = directory.resolve("a.html");
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Thread watcher =
        new Thread(
            () ->
                Main.run(
                    new String[] {"report", schema.toString(), "-o", page.toString(), "--watch"},
                    InputStream.nullInputStream(),
                    OutputStream.nullOutputStream(),
                    err));
    watcher.start();
    try {
      await(() -> Files.exists(page));
      Files.writeString(schema, "CREATE COLUMN FAMILY (");
      await(() -> err.toString(UTF_8).contains("error"));
      assertThat(page).content(UTF_8).contains("apples");
      Files.writeString(schema, "CREATE COLUMN FAMILY pears (KEY (id int))");
      await(() -> Files.readString(page).contains("pears"));
    } finally {
      watcher.interrupt();
      watcher.join();
    }
  }
}
