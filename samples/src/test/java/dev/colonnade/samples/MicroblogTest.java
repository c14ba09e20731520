package dev.colonnade.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.Store;
import dev.colonnade.samples.Microblog.Message;
import dev.colonnade.testkit.WithStore;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithStore(schema = "timeline/schema.ddl")
class MicroblogTest {
  private Microblog site;

  @BeforeEach
  void open(Store store) {
    site = new Microblog(store);
    site.name("max", "Max");
    site.name("noor", "Noor");
    site.follow("ida", "max");
    site.post("max", "first", Set.of("builds"));
    site.post("noor", "second", Set.of("builds", "news"));
    site.post("max", "third", Set.of());
  }

  @Test
  void aTimelineHasThePostsOfThoseWhoAreFollowed() {
    assertThat(site.home("ida")).map(Message::body).containsExactly("third", "first");
    site.follow("ida", "noor");
    assertThat(site.home("ida")).map(Message::body).containsExactly("third", "second", "first");
    site.unfollow("ida", "max");
    site.name("noor", "N.");
    assertThat(site.home("ida")).map(Message::shown).containsExactly("N.");
  }

  @Test
  void aDeletedPostLeavesItsTags() {
    assertThat(site.about("builds")).map(Message::body).containsExactly("second", "first");
    site.delete(site.about("news").get(0).post());
    assertThat(site.about("builds")).map(Message::body).containsExactly("first");
    assertThat(site.about("news")).isEmpty();
  }

  @Test
  void theUnreadCountFollowsReadsAndFollows() {
    assertThat(site.unread("ida")).isEqualTo(2);
    site.home("ida").forEach(message -> site.markSeen("ida", message.post()));
    assertThat(site.unread("ida")).isZero();
    site.follow("ida", "noor");
    assertThat(site.unread("ida")).isEqualTo(1);
  }
}
