\pset format unaligned
CREATE TEMP TABLE "Crystal Data" AS
SELECT id, CASE WHEN id <= 4 THEN 'rare' WHEN id % 2 = 0 THEN 'even' END AS "Kind",
       round((100 - 5 * uniform(id || 'a') * uniform(id || 'b'))::numeric, 1)::real AS "Complete %"
FROM generate_series(1, 400) id;
UPDATE "Crystal Data" SET "Complete %" = x
FROM (VALUES (1, 60), (10, 100.3), (11, 'NaN'::real), (12, 99.9e3), (14, -1), (15, NULL), (20, 0.994),
             (22, 0.99), (24, 0.99), (26, 0.97), (28, 0.5), (31, 80)) v (i, x) WHERE id = i;

-- Broken limits, non-finite values and placeholders, and then the rest by their score.
SELECT priority, key, grp, value, reason, side, same_value, mpr50, mpr95, suggestion,
       round(distance::numeric, 2) AS distance
FROM pdr_report('"Crystal Data"', 'id', 'Complete %', 'Kind', 0.01, pdr_options(upper_limit => 100), '{-1,NULL}');

-- The ranks and ranges are those of the window and the aggregate, and every flagged row is there.
SELECT count(*), count(*) FILTER (WHERE (r.rank, mpr50, mpr95) = (w.rank, half, most)) AS same
FROM pdr_report('skewed', 'id', 'x', 'grp') r
FULL JOIN (SELECT * FROM (SELECT id, pdr_rank(x) OVER g AS rank, mpr_interval(x) OVER g AS half,
                                 mpr_interval(x, 0.95) OVER g AS most
                          FROM skewed WINDOW g AS (PARTITION BY grp)) s
           WHERE rank <= 0.05) w ON key = id::text;

-- Expressions, composite keys, views and every type of number.
CREATE DOMAIN counted AS bigint;
CREATE VIEW numbers AS
SELECT i / 10 AS a, i % 10 AS b, x::smallint AS s, x::counted AS d, x::numeric AS n, 'x' AS t
FROM generate_series(1, 40) i, LATERAL (SELECT CASE i WHEN 37 THEN 900 ELSE 20 + i % 7 END) v (x);
SELECT v, key, value FROM unnest('{s,d,n,"ln(N) -- a comment"}'::text[]) v,
     pdr_report('numbers', '(a, b)', v) WHERE priority = 1;

-- Too few rows is never silent.
SELECT key, value, reason FROM pdr_report('numbers', 'a, b', 's', level => 0.001);
SELECT count(*) FROM pdr_report('numbers', 'a', 'NULL::int');

SELECT error_of('SELECT pdr_report(' || arguments || ')') FROM (VALUES
  ($$'numbers', 'least(a * 10 + b, 39)', 's'$$), ($$'numbers', 'nullif(a * 10 + b, 7)', 's'$$), ($$'numbers', 'a, b', 't'$$),
  ($$'numbers', 'a, b', 'nothing'$$), ($$'numbers', 'a, b', ' '$$), ($$'numbers', 'a, b', 's) FROM t --'$$),
  ($$'numbers', 'a, b', 's; SELECT 1'$$), ($$'numbers', NULL, 's'$$), ($$4000000000, 'a', 's'$$),
  ($$'numbers', 'a, b', 's', level => 0.5$$)) v (arguments);

SELECT column_name, length(sparkline), n, n_null, n_invalid, n_distinct, min, median, max
FROM pdr_profile('"Crystal Data"');
SELECT string_agg(column_name, ' ') FROM pdr_profile('numbers');
CREATE TEMP TABLE empty (t text, x int);
SELECT column_name, sparkline, n, n_null, max FROM pdr_profile('empty');
ALTER TABLE empty DROP x;
SELECT count(*) FROM pdr_profile('empty');
DROP VIEW numbers;
DROP DOMAIN counted;
