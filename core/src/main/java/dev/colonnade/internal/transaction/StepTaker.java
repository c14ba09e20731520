package dev.colonnade.internal.transaction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Step;
import dev.colonnade.engine.Upkeep;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.derive.Stepwise;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Core's side of an engine's {@link Upkeep}: takes the steps that keep views after the commit, and
 * has readers wait for them. Thread-safe.
 */
public final class StepTaker implements Upkeep.Worker {
  /**
   * Views that this process is filling.
   *
   * @param isStrict whether a result that cannot be computed is a failure too
   */
  record Watch(
      Set<Long> derivations,
      boolean isStrict,
      AtomicReference<@Nullable InvalidInputException> failure) {}

  private final StoreContext context;
  private volatile @Nullable Watch watch;

  StepTaker(StoreContext context) {
    this.context = context;
  }

  /**
   * Returns once some tables show what this process has committed, as {@link Upkeep#await} says.
   */
  public void await(List<Layout> tables) {
    Set<Long> feeding = context.catalogs().recent().steps().feeding(tables);
    if (!feeding.isEmpty()) {
      context.engine().upkeep().await(feeding::contains);
    }
  }

  void watch(@Nullable Watch filling) {
    watch = filling;
  }

  @Override
  public List<Step> take(List<Step> steps) {
    long id = steps.get(0).derivation();
    if (context.catalogs().recent().steps().find(id) == null) {
      // It may have been left under a catalog that this process has not heard of.
      var unused = context.catalogs().present();
    }
    Watch filling = watch;
    boolean isWatched = filling != null && filling.derivations.contains(id);
    try {
      return take(steps, /* mayRefuse= */ filling != null && isWatched && filling.isStrict);
    } catch (InvalidInputException e) {
      if (filling != null && isWatched) {
        filling.failure.compareAndSet(null, e);
      }
      return steps.stream().flatMap(step -> takeIfPossible(step).stream()).toList();
    }
  }

  /** One that cannot be stored must not hold up the others. A verification finds it missing. */
  private List<Step> takeIfPossible(Step step) {
    try {
      return take(List.of(step), /* mayRefuse= */ false);
    } catch (InvalidInputException e) {
      return List.of();
    }
  }

  /** The steps of a view that has been dropped come to nothing. */
  private List<Step> take(List<Step> steps, boolean mayRefuse) {
    long id = steps.get(0).derivation();
    Bytes key = steps.get(0).key();
    List<byte[]> items = Lists.transform(steps, step -> step.item().toByteArray());
    AtomicReference<List<byte[]>> rest = new AtomicReference<>();
    WriteTransaction.runStatement(
        context,
        transaction -> {
          Stepwise derivation = transaction.catalog().steps().find(id);
          transaction.cells().mayRefuse(mayRefuse);
          rest.set(
              derivation == null
                  ? List.of()
                  : transaction.cells().take(derivation, key.toByteArray(), items));
        });
    return requireNonNull(rest.get()).stream()
        .map(item -> new Step(id, key, Bytes.copyOf(item)))
        .toList();
  }

  @Override
  public void removeExpired() {
    context.expiry().removeInBackground();
  }
}
