package dev.colonnade.query;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.colonnade.Page;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.query.run.Run;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The results of a SELECT, which stream and see the moment at which it was run. Not thread-safe,
 * and good for one use. Taking the last closes it, as do {@link #toList} and {@link #page(int)}.
 */
public sealed class Results<T> implements Iterator<T>, AutoCloseable permits Rows {
  /** What is released when it is closed, or when nothing that reads it is left. */
  private static final class Lease {
    final Run run;
    final Cleaner.Cleanable release;
    Runnable onFailure = () -> {};
    boolean used;
    boolean closed;

    Lease(Run run) {
      this.run = run;
      this.release = run.ownedBy(this);
    }
  }

  private final Lease lease;
  private final Function<@Nullable Object[], T> assemble;
  private @Nullable Iterator<Fields> rows;
  private @Nullable RuntimeException failure;
  private boolean exhausted;

  Results(Run run, Function<@Nullable Object[], T> assemble) {
    this.lease = new Lease(run);
    this.assemble = assemble;
  }

  /** Reads the same run as {@code other}, in its place. */
  Results(Results<?> other, Function<@Nullable Object[], T> assemble) {
    other.checkUnread();
    this.lease = other.lease;
    this.assemble = assemble;
  }

  /** Has {@code action} run when an error in reading them is thrown. */
  final void onFailure(Runnable action) {
    lease.onFailure = action;
  }

  private void checkUnread() {
    checkState(!lease.used && !lease.closed, "the results have been used");
  }

  private Run start() {
    checkUnread();
    lease.used = true;
    return lease.run;
  }

  @Override
  public boolean hasNext() {
    if (!exhausted && failure == null) {
      checkState(!lease.closed, "the results are closed");
      lookAhead();
    }
    if (failure != null) {
      throw fail(failure);
    }
    return !exhausted;
  }

  /** Finds out whether there is another result. A failure waits until one is asked for. */
  private void lookAhead() {
    try {
      lease.run.checkOpen();
      rows = rows != null ? rows : start().rows();
      exhausted = !rows.hasNext();
    } catch (RuntimeException e) {
      failure = blamed(e);
    }
    if (exhausted || failure != null) {
      close();
    }
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    @Nullable Object[] values;
    try {
      values = lease.run.resultOf(requireNonNull(rows).next());
    } catch (RuntimeException e) {
      throw fail(blamed(e));
    }
    // Whoever takes the last result, as of a count, may never ask for another.
    lookAhead();
    return assemble.apply(values);
  }

  private RuntimeException blamed(RuntimeException cause) {
    return cause instanceof InvalidInputException refusal
        ? lease.run.program().plan().query().select().place().blame(refusal)
        : cause;
  }

  private RuntimeException fail(RuntimeException cause) {
    close();
    failure = cause;
    lease.onFailure.run();
    return cause;
  }

  /** Returns all that is left. */
  public List<T> toList() {
    try (Results<T> rest = this) {
      List<T> all = new ArrayList<>();
      // One check that it is open, and no look ahead for each result.
      for (boolean more = rest.hasNext(); more; more = requireNonNull(rows).hasNext()) {
        all.add(assemble.apply(lease.run.resultOf(requireNonNull(rows).next())));
      }
      exhausted = true;
      return Collections.unmodifiableList(all);
    } catch (ColonnadeException e) {
      throw fail(blamed(e));
    }
  }

  /** Returns what is left as a stream, which closes this when it is closed. */
  public Stream<T> stream() {
    return Streams.stream(this).onClose(this::close);
  }

  /** Returns the first page, of at most {@code size} results. */
  public Page<T> page(int size) {
    return page(size, null);
  }

  /**
   * Returns the page after the one that gave {@code token}, or with null the first. It resumes in
   * the order of the results, so nothing that stayed in place meanwhile is repeated or skipped.
   *
   * @throws InvalidInputException if the token is from another SELECT, from other parameters, or
   *     from before another view came to serve it
   */
  public Page<T> page(int size, @Nullable String token) {
    try (Results<T> all = this) {
      checkArgument(size > 0, "a page holds at least one item, not %s", size);
      Iterator<Fields> rest = all.start().page(size + 1L, token);
      List<T> items = new ArrayList<>();
      Fields last = Fields.NONE;
      while (items.size() < size && rest.hasNext()) {
        last = rest.next();
        items.add(assemble.apply(lease.run.resultOf(last)));
      }
      return new Page<>(
          List.copyOf(items),
          rest.hasNext() ? Optional.of(lease.run.tokenAfter(last, size, token)) : Optional.empty());
    } catch (ColonnadeException e) {
      throw fail(blamed(e));
    }
  }

  @Override
  public void close() {
    if (!lease.closed) {
      lease.closed = true;
      lease.release.clean();
    }
  }
}
