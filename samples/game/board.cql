-- A leaderboard with a common fault, for 'colonnade check' to find.
CREATE TABLE game.board (
  level  text,
  score  int,
  player text,
  PRIMARY KEY (level, score)
) WITH CLUSTERING ORDER BY (score DESC);
