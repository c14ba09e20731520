-- What a leaderboard needs, each in one statement. No SELECT here reads the players that it passes.
CREATE COLUMN FAMILY best (KEY (level text), COLUMN (player text), VALUE (score bigint));
CREATE VIEW board FROM best (KEY (level), COLUMN (score DESC, player));

-- Each player's best score is kept.
INSERT INTO best VALUES
  ('caves', 'otter', 900), ('caves', 'heron', 750), ('caves', 'lynx', 750), ('caves', 'mole', 750),
  ('caves', 'wren', 310), ('caves', 'otter', 100), ('caves', 'vole', 120)
  ON CONFLICT DO UPDATE SET score = greatest(score, excluded.score);

-- The players around one.
SELECT rank(), player, score FROM best WHERE level = 'caves'
  ORDER BY score DESC LIMIT 1 EACH SIDE OF player = 'mole';

-- Some friends, with their ranks and the share of the others who are ahead.
SELECT rank(board), player, percent_rank(board) AS ahead FROM best
  WHERE level = 'caves' AND player IN ('wren', 'otter') ORDER BY 1;

-- The third page.
SELECT rank(), player FROM best WHERE level = 'caves' ORDER BY score DESC LIMIT 2 OFFSET 4;

-- A reset, which takes as long as the board is.
DELETE FROM best WHERE level = 'caves';
