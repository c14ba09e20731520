package dev.colonnade.forum;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.UniqueViolationException;
import java.util.List;
import java.util.NoSuchElementException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The forum over HTTP. */
@RestController
class ForumController {
  record Newcomer(String name, String greeting) {}

  record Post(String body) {}

  private final Forum forum;

  ForumController(Forum forum) {
    this.forum = forum;
  }

  @PostMapping("/accounts")
  @ResponseStatus(HttpStatus.CREATED)
  void join(@RequestBody Newcomer newcomer) {
    forum.join(newcomer.name(), newcomer.greeting());
  }

  @PostMapping("/accounts/{name}/posts")
  @ResponseStatus(HttpStatus.CREATED)
  void post(@PathVariable String name, @RequestBody Post post) {
    forum.post(name, post.body());
  }

  @GetMapping("/accounts/{name}/posts")
  List<Queries.LatestPostsRow> latestPosts(@PathVariable String name) {
    return forum.latestPosts(name);
  }

  @GetMapping("/most-active")
  List<Queries.MostActiveRow> mostActive() {
    return forum.mostActive();
  }

  /** The whole message would show the statement, and whose the name is. */
  @ExceptionHandler
  ProblemDetail refused(InvalidInputException e) {
    return e.getCause() instanceof UniqueViolationException
        ? ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "that name is taken")
        : ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.problem());
  }

  @ExceptionHandler
  ProblemDetail missing(NoSuchElementException e) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, e.getMessage());
  }
}
