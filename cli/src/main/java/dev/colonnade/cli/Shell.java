package dev.colonnade.cli;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import dev.colonnade.cli.shell.Entry;
import dev.colonnade.cli.shell.LineEditor;
import dev.colonnade.cli.shell.Pager;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.engine.Progress;
import dev.colonnade.query.Result;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;

/** Does what is entered at the prompt. A fault or Ctrl-C ends that input, and not the shell. */
final class Shell {
  private final Runner runner;
  private final Console console;
  private final LineEditor editor;
  private OutputFormat format;
  private boolean timed = true;
  private boolean paging = true;
  private boolean leaving;

  /** Set by Ctrl-C, on another thread. */
  private volatile boolean cancelled;

  Shell(Runner runner, OutputFormat format, Console console, LineEditor editor) {
    this.editor = editor;
    this.runner = runner;
    this.format = format;
    this.console = console;
  }

  /** Returns when the user leaves. */
  void converse() throws IOException {
    editor.onInterrupt(() -> cancelled = true);
    Iterator<List<Entry>> inputs =
        editor.inputs(
            runner::scope,
            DotCommand.completions(),
            console.screen.isColoured(),
            warning -> console.err.println("warning: " + warning));
    while (!leaving && inputs.hasNext()) {
      attempt(inputs.next());
      cancelled = false;
    }
    if (runner.isInTransaction()) {
      console.status("the transaction was not committed, and is rolled back");
    }
  }

  private void attempt(List<Entry> entries) throws IOException {
    try {
      console.progress.during(
          () ->
              Progress.watch(
                  (stage, count) -> checkNotCancelled(),
                  () -> {
                    perform(entries);
                    return 0;
                  }));
    } catch (CancellationException e) {
      console.status("\ncancelled");
      failTransaction();
    } catch (RuntimeException | OutOfMemoryError e) {
      if (Console.isClosedPipe(e)) {
        throw e;
      }
      console.out.flush();
      console.report(e);
      failTransaction();
    }
  }

  /** A statement that does not even parse is one that the transaction would lack. */
  private void failTransaction() throws IOException {
    if (runner.isInTransaction()) {
      runner.failTransaction();
      console.status("the transaction is rolled back; end it with ROLLBACK;");
    }
  }

  private void checkNotCancelled() {
    if (cancelled) {
      throw new CancellationException();
    }
  }

  private void perform(List<Entry> entries) throws IOException {
    for (Entry entry : entries) {
      if (leaving) {
        break;
      } else if (entry.isCommand()) {
        obey(CharMatcher.is(';').trimTrailingFrom(entry.text()));
        console.out.flush();
      } else {
        runTyped(Ddl.parse(Source.of("input", entry.text())));
      }
    }
  }

  /** Each typed statement gets an answer. Those of a script say only what is news. */
  private void runTyped(List<Statement> statements) throws IOException {
    for (Statement statement : statements) {
      checkNotCancelled();
      runner.openFor(statements);
      Stopwatch time = Stopwatch.createStarted();
      Result.Done done;
      try {
        done =
            runner.run(
                statement,
                format,
                paging ? editor.paged(console.out, this::checkNotCancelled) : console.out);
      } catch (Pager.Dismissed e) {
        console.status("the rest is not shown");
        continue;
      }
      if (!done.message().isEmpty()) {
        console.status(timed ? withTime(done.message(), time.elapsed()) : done.message());
      }
    }
  }

  /** Puts the time on the first line of a message. */
  private static String withTime(String message, Duration time) {
    return message.replaceFirst(
        "(?m)$", String.format(Locale.ROOT, " (%.3f s)", time.toNanos() / 1e9));
  }

  private void obey(String line) throws IOException {
    List<String> words = Splitter.on(CharMatcher.whitespace()).limit(2).splitToList(line);
    String argument = Iterables.get(words, 1, "").strip();
    switch (DotCommand.of(words.get(0), argument)) {
      case FAMILIES -> listFamilies();
      case SCHEMA -> runner.runAll(Ddl.parse(Source.of("input", "DESCRIBE " + argument)), format);
      case FORMAT -> {
        format = argument.isEmpty() ? format : OutputFormat.valueOf(Ascii.toUpperCase(argument));
        console.status("the format is " + format);
      }
      case TIMER -> {
        timed = argument.isEmpty() ? timed : argument.equalsIgnoreCase("on");
        console.status("the timer is " + (timed ? "on" : "off"));
      }
      case PAGER -> {
        paging = argument.isEmpty() ? paging : argument.equalsIgnoreCase("on");
        console.status("the pager is " + (paging ? "on" : "off"));
      }
      case READ -> read(Source.expandHome(CharMatcher.anyOf("'\"").trimFrom(argument)));
      case HELP -> console.out.write(DotCommand.help());
      case QUIT -> leaving = true;
    }
  }

  private void read(String file) throws IOException {
    Reading parsed = new SchemaFiles().read(List.of(file), console);
    runner.runAll(Scripts.runnable(parsed, console), format, this::checkNotCancelled);
  }

  private void listFamilies() throws IOException {
    format.print(
        List.of("keyspace", "name", "kind"),
        runner.scope().schema().definitions().stream()
            .map(
                each ->
                    List.of(
                        each.name().keyspace().toString(),
                        each.name().name().toString(),
                        each.noun()))
            .iterator(),
        console);
  }
}
