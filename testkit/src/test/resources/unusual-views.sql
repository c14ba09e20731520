-- Each line is the SELECT of a view in UnusualViewsTest.

-- Collections
SELECT id, k, v FROM docs, UNNEST(marks) AS m (k, v)
SELECT id, t, i FROM docs, UNNEST(tags) AS t, UNNEST(items) AS i
SELECT id, t FROM docs LEFT JOIN UNNEST(tags) AS t ON t > 'a'
SELECT id, i FROM docs LEFT JOIN UNNEST(items) AS i ON i = n
SELECT id, i FROM docs JOIN UNNEST(items) AS i ON i = n
SELECT id, t FROM docs JOIN UNNEST(tags) AS t ON t = body
SELECT id FROM docs WHERE EXISTS (SELECT 1 FROM UNNEST(tags) AS t WHERE t = 'a')
SELECT id FROM docs WHERE n NOT IN (SELECT i FROM UNNEST(items) AS i)
SELECT id, (SELECT sum(i) FROM UNNEST(items) AS i) AS s FROM docs
SELECT id, (SELECT i FROM UNNEST(items) AS i WHERE i > 1) AS s FROM docs
SELECT id, (SELECT count(*) FROM UNNEST(items) AS i JOIN events ON device = i) AS s FROM docs
SELECT id, at FROM docs, UNNEST(items) AS i, events WHERE device = i
SELECT device, t FROM events JOIN docs ON id = n2, UNNEST(tags) AS t
SELECT device, t FROM events LEFT JOIN docs ON id = n2 LEFT JOIN UNNEST(tags) AS t ON true
SELECT device, t FROM events LEFT JOIN (SELECT id, t FROM docs, UNNEST(tags) AS t) x ON id = n2
SELECT i, body FROM UNNEST([1, 2, 2]) AS i LEFT JOIN docs ON id = i
SELECT i FROM UNNEST([1, 2, 2]) AS i EXCEPT ALL SELECT n FROM docs
SELECT DISTINCT tags FROM docs
SELECT items, count(*) AS c FROM docs GROUP BY items
SELECT marks FROM docs UNION SELECT marks FROM docs WHERE id > 1
SELECT t, count(*) AS c FROM (SELECT DISTINCT tags FROM docs) x, UNNEST(tags) AS t GROUP BY t
SELECT a.id, b.id AS other FROM docs a JOIN docs b ON a.tags = b.tags
SELECT count(DISTINCT items) AS c FROM docs

-- Times, buckets, supercolumns and views as sources
SELECT id, device, at FROM docs JOIN events ON device = n
SELECT id, device, at FROM docs LEFT JOIN events ON device = n AND at = day
SELECT id, device, at FROM docs FULL JOIN events ON at = day
SELECT at, device, body FROM events LEFT JOIN docs ON id = n2
SELECT device, at, t FROM events, UNNEST([1, 2]) AS t
SELECT day(at) AS d, count(*) AS c FROM events GROUP BY day(at)
SELECT day AS d FROM docs UNION SELECT at FROM events
SELECT id FROM docs WHERE day IN (SELECT at FROM events)
SELECT id, part, piece FROM docs JOIN parts ON whole = id AND part = n
SELECT id, piece FROM docs LEFT JOIN parts ON whole = id AND piece = n
SELECT e.device, d.id FROM events e JOIN by_n d ON d.n = e.n2
SELECT e.device, d.id FROM events e LEFT JOIN by_n d ON d.id = e.n2
SELECT n FROM by_n EXCEPT SELECT n2 FROM events
SELECT id, whole FROM docs JOIN by_code ON code = n
SELECT id, code FROM docs LEFT JOIN by_code ON whole = id
SELECT id FROM docs WHERE NOT EXISTS (SELECT 1 FROM by_code WHERE code = n)
SELECT id, c FROM docs, (SELECT c FROM only) x
SELECT id, c FROM docs LEFT JOIN only ON c > n
SELECT id, c FROM only FULL JOIN docs ON c = n

-- Values that a key cannot hold as they are
SELECT a.id, b.id AS other FROM docs a JOIN docs b ON a.body = b.body
SELECT id FROM docs WHERE body IN (SELECT body FROM docs WHERE n = 1)
SELECT body, count(*) AS c FROM docs GROUP BY body
SELECT max(body) AS m, count(DISTINCT body) AS c FROM docs
SELECT id, (SELECT count(*) FROM docs b WHERE b.body < a.body) AS c FROM docs a
SELECT id, device FROM docs JOIN events ON x = y
SELECT id, device FROM docs JOIN events ON x = n2
SELECT x FROM docs INTERSECT SELECT y FROM events
SELECT id, (SELECT count(*) FROM events WHERE y = x) AS c FROM docs
SELECT id FROM docs WHERE x NOT IN (SELECT y FROM events)
SELECT n > 1 AS big, count(*) AS c FROM docs GROUP BY n > 1
SELECT id, NULL AS nothing FROM docs UNION ALL SELECT device, NULL FROM events
SELECT DISTINCT NULL AS nothing, 1 AS one FROM docs
SELECT id, id AS again, n, n AS more FROM docs GROUP BY id, n

-- A key settles the other fields only if it tells records apart, and from none
SELECT c, count(*) AS many FROM docs LEFT JOIN only ON c > n GROUP BY c
SELECT c, count(*) AS many FROM only FULL JOIN docs ON c > n GROUP BY c
SELECT DISTINCT c FROM docs LEFT JOIN (only JOIN events ON true) ON device = id
SELECT DISTINCT body FROM events JOIN docs ON id = 1 FULL JOIN parts ON whole = device
SELECT DISTINCT kind, many FROM events LEFT JOIN counts ON many = n2
SELECT DISTINCT level, m FROM levels
SELECT DISTINCT d.id, m FROM docs d JOIN levels ON level = x
SELECT id, m FROM docs LEFT JOIN levels ON level = x
SELECT id, m FROM docs JOIN levels ON level = n
SELECT level, id FROM levels JOIN docs ON x = level
SELECT id FROM docs WHERE x IN (SELECT level FROM levels)
SELECT a.m, b.m AS other FROM levels a JOIN levels b USING (level)

-- Subqueries
SELECT id FROM docs WHERE id = 1 OR (id, n) IN (SELECT device, n2 FROM events)
SELECT id FROM docs WHERE NOT (id = 1 OR n IN (SELECT n2 FROM events))
SELECT id, n IN (SELECT n2 FROM events) AS found FROM docs WHERE id > 0 OR n IN (SELECT n2 FROM events)
SELECT id, found FROM (SELECT id, n IN (SELECT n2 FROM events) AS found FROM docs) x WHERE found OR id > 0
SELECT id FROM docs WHERE (id, n) NOT IN (SELECT device, n2 FROM events)
SELECT id, (id, n) IN (SELECT device, n2 FROM events) AS found FROM docs
SELECT id, n IN (SELECT n FROM events) AS found FROM docs
SELECT id, n IN (SELECT id FROM events WHERE n2 = 1) AS found FROM docs
SELECT id, 1 IN (SELECT n2 FROM events) AS found FROM docs
SELECT id, NULL IN (SELECT n2 FROM events) AS found FROM docs
SELECT id, (SELECT n2 FROM events WHERE device = id) AS one FROM docs
SELECT id, (SELECT 1 FROM events WHERE device = id) AS one FROM docs
SELECT id, (SELECT DISTINCT n2 FROM events WHERE device = id) AS one FROM docs
SELECT id, (SELECT count(*) FROM events WHERE device = id GROUP BY n2) AS one FROM docs
SELECT id, (SELECT n FROM events WHERE n2 = n UNION SELECT 1) AS one FROM docs
SELECT id, CASE WHEN n = 1 THEN (SELECT n2 FROM events WHERE device = id) END AS one FROM docs
SELECT id, (SELECT count(*) FROM events WHERE device = id HAVING count(*) < 2) AS c FROM docs
SELECT id, (SELECT sum(n2 * n) FROM events) AS s FROM docs
SELECT sum((SELECT count(*) FROM events WHERE device = id)) AS s FROM docs
SELECT (SELECT count(*) FROM docs) AS a, (SELECT max(at) FROM events) AS b
SELECT 1 AS one WHERE NOT EXISTS (SELECT 1 FROM docs WHERE n = 1)

-- What fails for some values is computed only where the SELECT would compute it
SELECT id, 6 / n AS q FROM docs WHERE n <> 0
SELECT id, device FROM docs JOIN events ON device = 2 / n WHERE n <> 0
SELECT id, (SELECT sum(n2 / n) FROM events) AS s FROM docs WHERE n <> 0
SELECT id, (SELECT sum(6 / n2) FROM events WHERE device = id AND n2 <> 0) AS s FROM docs
SELECT id, 6 / n2 AS q FROM docs JOIN events ON device = id AND n2 <> 0
SELECT id, (SELECT sum(n2 / n) FROM events) AS s FROM docs JOIN only ON n > c
SELECT id FROM docs WHERE EXISTS (SELECT 6 / n2 FROM events WHERE device = id)
SELECT id, q FROM docs JOIN (SELECT device, 6 / n2 AS q, n2 FROM events) e ON device = id WHERE n2 <> 0
SELECT id, q FROM docs LEFT JOIN (SELECT device, 6 / coalesce(n2, 0) AS q FROM events WHERE n2 > 0) e ON device = id
SELECT id, device FROM docs LEFT JOIN events ON n2 <> 0 AND id = 2 / n2
SELECT n, 6 / sum(id) AS q FROM docs GROUP BY n HAVING sum(id) > 0

-- Aggregates
SELECT avg(n) AS a, avg(DISTINCT n) AS d, sum(DISTINCT x) AS s FROM docs
SELECT n, sum(x) AS s, min(x) AS lo, max(day) AS last FROM docs GROUP BY n
SELECT id, (SELECT avg(n2) FROM events WHERE device = id) AS a FROM docs
SELECT count(*) AS c FROM docs HAVING count(*) = 0
SELECT count(*) AS c, body FROM docs GROUP BY body, n
