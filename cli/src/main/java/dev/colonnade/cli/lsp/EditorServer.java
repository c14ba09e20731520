package dev.colonnade.cli.lsp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.jspecify.annotations.Nullable;

/**
 * Gives an editor what {@code check} finds, with fixes, completion and hovers. Requests are
 * answered one at a time, in order.
 */
public final class EditorServer implements LanguageServer, TextDocumentService, WorkspaceService {
  private final Map<String, OpenFile> open = new HashMap<>();
  private final CompletableFuture<Integer> status = new CompletableFuture<>();
  private @Nullable LanguageClient client;
  private boolean isShutDown;

  private EditorServer() {}

  /** Serves until the editor says exit or goes away, and returns the exit status. */
  public static int serve(InputStream in, OutputStream out) {
    EditorServer server = new EditorServer();
    ExecutorService listener =
        Executors.newSingleThreadExecutor(new ThreadFactoryBuilder().setDaemon(true).build());
    Launcher<LanguageClient> launcher =
        LSPLauncher.createServerLauncher(server, in, out, listener, null);
    server.client = launcher.getRemoteProxy();
    var unused = launcher.startListening();
    // The one thread comes to this when the input has ended.
    listener.execute(server::exit);
    listener.shutdown();
    return server.status.join();
  }

  @Override
  public CompletableFuture<InitializeResult> initialize(InitializeParams params) {
    ServerCapabilities offered = new ServerCapabilities();
    offered.setTextDocumentSync(TextDocumentSyncKind.Full);
    offered.setCodeActionProvider(true);
    offered.setHoverProvider(true);
    offered.setCompletionProvider(new CompletionOptions());
    return completedFuture(new InitializeResult(offered, new ServerInfo("colonnade")));
  }

  @Override
  public CompletableFuture<@Nullable Object> shutdown() {
    isShutDown = true;
    return completedFuture(null);
  }

  @Override
  public void exit() {
    status.complete(isShutDown ? 0 : 1);
  }

  @Override
  public TextDocumentService getTextDocumentService() {
    return this;
  }

  @Override
  public WorkspaceService getWorkspaceService() {
    return this;
  }

  private void update(String uri, String text) {
    Map<Path, String> unsaved = new HashMap<>();
    open.values().forEach(each -> unsaved.put(each.path, each.text));
    OpenFile file = new OpenFile(uri, text, unsaved);
    open.put(uri, file);
    requireNonNull(client)
        .publishDiagnostics(new PublishDiagnosticsParams(uri, file.diagnostics()));
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams params) {
    update(params.getTextDocument().getUri(), params.getTextDocument().getText());
  }

  @Override
  public void didChange(DidChangeTextDocumentParams params) {
    update(
        params.getTextDocument().getUri(), Iterables.getLast(params.getContentChanges()).getText());
  }

  /** The other files may rest on this one. */
  @Override
  public void didSave(DidSaveTextDocumentParams params) {
    Map.copyOf(open).forEach((uri, file) -> update(uri, file.text));
  }

  @Override
  public void didClose(DidCloseTextDocumentParams params) {
    open.remove(params.getTextDocument().getUri());
    requireNonNull(client)
        .publishDiagnostics(
            new PublishDiagnosticsParams(params.getTextDocument().getUri(), List.of()));
  }

  private Optional<OpenFile> fileOf(TextDocumentIdentifier document) {
    return Optional.ofNullable(open.get(document.getUri()));
  }

  @Override
  public CompletableFuture<List<Either<Command, CodeAction>>> codeAction(CodeActionParams params) {
    return completedFuture(
        fileOf(params.getTextDocument()).stream()
            .flatMap(file -> file.fixesIn(params.getRange()))
            .map(Either::<Command, CodeAction>forRight)
            .toList());
  }

  @Override
  public CompletableFuture<@Nullable Hover> hover(HoverParams params) {
    return completedFuture(
        fileOf(params.getTextDocument())
            .flatMap(file -> Hints.hoverAt(params.getPosition(), file))
            .orElse(null));
  }

  @Override
  public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(
      CompletionParams params) {
    return completedFuture(
        Either.forLeft(
            fileOf(params.getTextDocument())
                .map(file -> Hints.completionsAt(params.getPosition(), file))
                .orElse(List.of())));
  }

  @Override
  public void didChangeConfiguration(DidChangeConfigurationParams params) {}

  @Override
  public void didChangeWatchedFiles(DidChangeWatchedFilesParams params) {}
}
