package dev.colonnade.cli;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.internal.text.Wording;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reads the command line, runs the command, and turns its outcome into an exit status. */
@Command(
    name = "colonnade",
    description = "Design a wide-column schema, prove it on real data, and read it pre-sorted.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "Examples:",
      "  colonnade run samples/school/schema.ddl samples/school/demo.ddl",
      "  colonnade run --db school.db -e \"EXECUTE top_five ('Biologie', 2010)\"",
      "  colonnade shell --db school.db",
      "  colonnade run --help"
    })
public final class Main {
  static final int FAULT = 1;

  /** What a shell reports for a program that SIGPIPE ended. */
  private static final int CLOSED_PIPE = 141;

  private Main() {}

  /** Runs the command on the process's own streams, and exits. */
  public static void main(String[] args) {
    // The library logs only warnings, such as of what a clone cannot keep.
    System.setProperty("java.util.logging.SimpleFormatter.format", "warning: %5$s%n");
    if (Runtime.version().feature() >= 24) {
      // Otherwise msgpack-core uses sun.misc.Unsafe, of which these versions of Java warn.
      System.setProperty("msgpack.universal-buffer", "true");
    }
    // System.out would hide a failure to write.
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    Console console = new Console(System.in, out, System.err, Screen.fromLauncher());
    // Ctrl-C would leave the line of progress before the next prompt.
    Runtime.getRuntime().addShutdownHook(new Thread(console.progress::stop));
    System.exit(run(args, console));
  }

  /**
   * Returns 0 for success, 1 for a fault in the input or the store, and 2 for a wrong command line.
   */
  public static int run(String[] args, InputStream in, OutputStream out, OutputStream err) {
    return run(args, new Console(in, out, err, Screen.NONE));
  }

  private static int run(String[] args, Console console) {
    CommandLine parser = parser(args);
    parser.setOut(new PrintWriter(console.styledOut()));
    parser.setErr(console.err);
    try {
      checkDecoded(args, parser);
      CommandLine.ParseResult parsed = parser.parseArgs(args);
      if (CommandLine.printHelpIfRequested(parsed)) {
        return 0;
      } else if (!parsed.hasSubcommand()) {
        parser.usage(console.err);
        return CommandLine.ExitCode.USAGE;
      }
      return execute(parsed.subcommand().commandSpec().commandLine().getCommand(), console);
    } catch (ParameterException e) {
      console.err.println("error: " + Wording.visible(String.valueOf(e.getMessage())));
      UnmatchedArgumentException.printSuggestions(e, console.err);
      console.err.println(
          "  help: see '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'");
      return CommandLine.ExitCode.USAGE;
    }
  }

  /** Java puts U+FFFD for the bytes of an argument that are not in the locale's encoding. */
  private static void checkDecoded(String[] args, CommandLine parser) {
    for (String arg : args) {
      if (arg.indexOf('\uFFFD') >= 0) {
        throw new ParameterException(
            parser,
            "the argument '"
                + Wording.excerpt(arg)
                + "' is not text in the encoding of the locale; set LC_ALL to a locale that suits"
                + " it, or put the statements in a file");
      }
    }
  }

  /** Reading a command's annotations takes time, so only the one that is named is read. */
  static CommandLine parser(String... args) {
    Map<String, Supplier<Subcommand>> commands = new LinkedHashMap<>();
    commands.put("run", RunCommand::new);
    commands.put("shell", ShellCommand::new);
    commands.put("apply", ApplyCommand::new);
    commands.put("check", CheckCommand::new);
    commands.put("design", DesignCommand::new);
    commands.put("report", ReportCommand::new);
    commands.put("generate", GenerateCommand::new);
    commands.put("convert", ConvertCommand::new);
    commands.put("diff", DiffCommand::new);
    commands.put("clone", CloneCommand::new);
    commands.put("stats", StatsCommand::new);
    commands.put("verify", VerifyCommand::new);
    commands.put("compact", CompactCommand::new);
    commands.put("lsp", LspCommand::new);
    commands.put("completion", CompletionCommand::new);
    if (args.length > 0 && commands.containsKey(args[0])) {
      commands.keySet().retainAll(Set.of(args[0]));
    }
    CommandLine parser = new CommandLine(new Main());
    commands.forEach((name, command) -> parser.addSubcommand(name, command.get()));
    return parser.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
  }

  private static int execute(Subcommand command, Console console) {
    try {
      try {
        return console.progress.during(() -> command.runWithPlugIns(console));
      } finally {
        console.out.flush();
      }
    } catch (ParameterException e) {
      throw e;
    } catch (IOException | RuntimeException | VirtualMachineError | LinkageError e) {
      if (Console.isClosedPipe(e)) {
        return CLOSED_PIPE;
      }
      console.report(e);
      return FAULT;
    }
  }

  static String version() {
    return "colonnade "
        + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)");
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {version()};
    }
  }
}
