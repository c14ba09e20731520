package dev.colonnade.formats;

import java.io.InputStream;
import java.io.OutputStream;

/** What COPY means by STDIN and STDOUT. */
public record CopyStreams(InputStream in, OutputStream out) {}
