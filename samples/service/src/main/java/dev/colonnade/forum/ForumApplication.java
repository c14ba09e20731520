package dev.colonnade.forum;

import com.zaxxer.hikari.HikariDataSource;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.jdbc.ColonnadeDataSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.resilience.annotation.EnableResilientMethods;

/** Opens the store, and gives Spring a pool of connections to it. Spring closes both. */
@SpringBootApplication
@EnableResilientMethods
public class ForumApplication {
  public static void main(String[] args) {
    SpringApplication.run(ForumApplication.class, args);
  }

  /** Makes the store if there is none, and adds to it what this release's schema has gained. */
  @Bean
  Store store(@Value("${forum.store}") String location) {
    return Store.open(location, Queries.schema(), StoreOptions.defaults());
  }

  @Bean
  HikariDataSource pool(Store store) {
    HikariDataSource pool = new HikariDataSource();
    pool.setDataSource(new ColonnadeDataSource(store));
    return pool;
  }
}
