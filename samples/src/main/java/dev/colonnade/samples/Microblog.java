package dev.colonnade.samples;

import dev.colonnade.Store;
import dev.colonnade.query.Session;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Posts and their followers, on samples/timeline/schema.ddl. Each method writes one fact or runs
 * one query: the store keeps the timelines, the tags and the unread counts. Thread-safe.
 */
public final class Microblog {
  /** A post, with the name that its author shows. */
  public record Message(UUID post, String shown, String body) {}

  private final Session session;

  /** Keeps its data in a store that has samples/timeline/schema.ddl. */
  public Microblog(Store store) {
    this.session = Session.on(store);
  }

  /** Adds a user, or has one show another name. */
  public void name(String user, String shown) {
    session.execute("INSERT INTO feed.users VALUES (?, ?)", user, shown);
  }

  /** Puts all the posts of one user, past and future, in the timeline of another. */
  public void follow(String follower, String followee) {
    session.execute("INSERT INTO feed.follows VALUES (?, ?)", follower, followee);
  }

  /** Takes them out again. */
  public void unfollow(String follower, String followee) {
    session.execute(
        "DELETE FROM feed.follows WHERE follower = ? AND followee = ?", follower, followee);
  }

  /** Publishes a post. */
  public void post(String author, String body, Set<String> tags) {
    session.execute("INSERT INTO feed.posts VALUES (now(), ?, ?, ?)", author, body, tags);
  }

  /** Deletes a post, wherever it shows. */
  public void delete(UUID post) {
    session.execute("DELETE FROM feed.posts WHERE post = ?", post);
  }

  /** Notes that someone has read a post. */
  public void markSeen(String reader, UUID post) {
    session.execute("INSERT INTO feed.seen VALUES (?, ?)", reader, post);
  }

  /** Returns the ten newest posts of those whom a user follows. */
  public List<Message> home(String user) {
    return session.query("EXECUTE feed.home (?)", user).as(Message.class).toList();
  }

  /** Returns the ten newest posts with a tag. */
  public List<Message> about(String tag) {
    return session.query("EXECUTE feed.about (?)", tag).as(Message.class).toList();
  }

  /** Returns how many posts of a user's timeline they have not read. */
  public long unread(String user) {
    return session.query("EXECUTE feed.badge (?)", user).toList().stream()
        .findFirst()
        .map(badge -> badge.getLong("waiting"))
        .orElse(0L);
  }
}
