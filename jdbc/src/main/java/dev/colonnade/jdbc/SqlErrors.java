package dev.colonnade.jdbc;

import com.google.common.base.Throwables;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.OperationInterruptedException;
import dev.colonnade.errors.TransactionConflictException;
import dev.colonnade.errors.UniqueViolationException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;
import org.jspecify.annotations.Nullable;

/** Gives failures their SQLState, and the subclass of {@link SQLException} that goes with it. */
final class SqlErrors {
  static final String NO_RESULTS = "02000";
  static final String WRONG_PARAMETERS = "07001";
  static final String NO_SUCH_INDEX = "07009";
  static final String CANNOT_CONNECT = "08001";
  static final String CLOSED_CONNECTION = "08003";
  static final String BAD_VALUE = "22000";
  static final String NO_CURRENT_ROW = "24000";
  static final String WRONG_TRANSACTION = "25000";
  static final String READ_ONLY = "25006";
  static final String REFUSED = "42000";
  static final String NO_SUCH_COLUMN = "42S22";
  static final String CLOSED = "HY010";

  /** HikariCP takes 0A000 for a broken connection. */
  private static final String UNSUPPORTED = "HYC00";

  private static final String NOT_UNIQUE = "23505";
  private static final String CONFLICT = "40001";
  private static final String INTERRUPTED = "57014";
  private static final String UNAVAILABLE = "58000";
  private static final String DAMAGED = "XX001";

  private SqlErrors() {}

  static SQLException unsupported(String what) {
    return new SQLFeatureNotSupportedException("Colonnade does not support " + what, UNSUPPORTED);
  }

  static SQLException of(String state, String message) {
    return of(state, message, null);
  }

  static SQLException of(String state, @Nullable String message, @Nullable Throwable cause) {
    return switch (state.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, state, cause);

      case "22" -> new SQLDataException(message, state, cause);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, cause);
      case "40" -> new SQLTransactionRollbackException(message, state, cause);
      case "42" -> new SQLSyntaxErrorException(message, state, cause);
      default -> new SQLException(message, state, cause);
    };
  }

  /** {@code ifRefused} is the state of bad input that has none of its own. */
  static SQLException of(ColonnadeException failure, String ifRefused) {
    return of(stateOf(failure, ifRefused), failure.getMessage(), failure);
  }

  private static String stateOf(ColonnadeException failure, String ifRefused) {
    if (failure instanceof InvalidInputException) {
      return Throwables.getRootCause(failure) instanceof UniqueViolationException
          ? NOT_UNIQUE
          : ifRefused;
    } else if (failure instanceof TransactionConflictException) {
      return CONFLICT;
    } else if (failure instanceof OperationInterruptedException) {
      return INTERRUPTED;
    }
    return failure instanceof DamagedDataException ? DAMAGED : UNAVAILABLE;
  }
}
