/** The {@code colonnade} command. */
module dev.colonnade.cli {
  requires com.google.common;
  requires dev.colonnade.formats;
  requires dev.colonnade.modeler;
  requires info.picocli;
  requires org.eclipse.lsp4j;
  requires org.eclipse.lsp4j.jsonrpc;
  requires org.jline.reader;
  requires org.jline.terminal;
  requires static org.jspecify;
  requires static com.google.errorprone.annotations;

  opens dev.colonnade.cli.lsp to
      org.eclipse.lsp4j.jsonrpc;
  opens dev.colonnade.cli to
      info.picocli;
}
