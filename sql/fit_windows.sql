\pset null NULL
-- The least probable of 1..100 are its ends; invalid values are flagged, and NULL stays NULL.
SELECT * FROM (
  SELECT x, round(pdr_density(x) OVER ()::numeric, 9) AS density,
         round(pdr_rank(x) OVER ()::numeric, 6) AS rank,
         pdr_flag(x) OVER () AS at_5, pdr_flag(x, 0.01) OVER () AS at_1
  FROM (SELECT generate_series(1, 100)::float8
        UNION ALL SELECT unnest('{NaN,Infinity,-Infinity,NULL}'::float8[])) t (x)
) s WHERE at_5 IS NOT FALSE ORDER BY x;

-- Densities equal a direct sum.
WITH t AS (SELECT x FROM skewed WHERE id <= 600 AND x IS NOT NULL),
     b AS (SELECT count(*) AS n, 0.79 * count(*) ^ -0.2::float8
                  * (percentile_cont(0.75) WITHIN GROUP (ORDER BY x)
                     - percentile_cont(0.25) WITHIN GROUP (ORDER BY x)) AS h FROM t)
SELECT max(abs(density * n * h * sqrt(2 * pi())
               / (SELECT sum(exp(-least(((s.x - t.x) / h) ^ 2 / 2, 600))) FROM t) - 1)) < 1e-10 AS exact
FROM (SELECT x, pdr_density(x) OVER () AS density FROM t) s, b;

-- Only NULLs, and only invalid values.
SELECT x, pdr_density(x) OVER w, pdr_rank(x) OVER w, pdr_flag(x) OVER w
FROM (VALUES (1, NULL), (1, NULL), (2, 'NaN'::float8)) t (g, x) WINDOW w AS (PARTITION BY g);

-- A constant partition beside an ordinary one.
SELECT g, count(*) FILTER (WHERE flag) AS flagged, max(rank) FILTER (WHERE g = 1) AS rank,
       max(density) FILTER (WHERE g = 1) AS density
FROM (SELECT g, pdr_flag(x) OVER w AS flag, pdr_rank(x) OVER w AS rank, pdr_density(x) OVER w AS density
      FROM (SELECT 1, 3 FROM generate_series(1, 50) UNION ALL SELECT 2, generate_series(1, 100)) t (g, x)
      WINDOW w AS (PARTITION BY g)) s GROUP BY g ORDER BY g;

-- Groups too small for the level: NULL flags, and one NOTICE for each statement.
SELECT count(flag) AS judged, count(other) AS judged_too FROM (
  SELECT pdr_flag(x, 0.01) OVER w AS flag, pdr_flag(-x, 0.01) OVER w AS other
  FROM unnest('{1,2,3,4,5,6,7,8,9,100}'::int[]) x, generate_series(1, 3) g WINDOW w AS (PARTITION BY g)) s;
SELECT x, pdr_flag(x) OVER () FROM unnest('{1,2,NaN}'::float8[]) x;

-- Limits, and the log scale.
SELECT x, rank FROM (
  SELECT x, pdr_rank(x, pdr_options(upper_limit => 100)) OVER () AS rank
  FROM (SELECT 100 - i / 100.0 FROM generate_series(0, 200) i UNION ALL SELECT 100.3) t (x)) s
WHERE rank = 0;
SELECT count(*) FILTER (WHERE a <> b) AS differing, count(*) FILTER (WHERE a) AS flagged FROM (
  SELECT pdr_flag(x, 0.05, pdr_options(scale => 'log')) OVER () AS a, pdr_flag(ln(x)) OVER () AS b
  FROM skewed WHERE x > 0) s;
SELECT round(pdr_density(0, pdr_options(bandwidth => 2)) OVER ()::numeric, 6) AS fixed,
       round(pdr_density(0, pdr_options(bandwidth => 1, adjust => 2)) OVER ()::numeric, 6) AS adjusted;

-- The level may differ by row, the frame is ignored, and functions that share a window share a
-- fit only if they have the same values and options.
CREATE TEMP VIEW answers AS
SELECT id, pdr_density(x) OVER w AS density, pdr_rank(x) OVER w AS rank, pdr_flag(x) OVER w AS flag
FROM skewed WINDOW w AS (PARTITION BY grp);
CREATE TEMP TABLE expected AS TABLE answers;
SELECT bool_and(by_row = (rank <= level)) AS by_row, bool_and(framed = rank) AS framed,
       bool_and(flag = (rank <= 0.05)) AS flag_follows_rank,
       bool_or(wider <> rank) AS own_options, bool_or(squared <> rank) AS own_values
FROM (SELECT id, level, pdr_flag(x, level) OVER w AS by_row, pdr_rank(x) OVER w AS framed,
             pdr_rank(x, pdr_options(adjust => 9)) OVER w AS wider, pdr_rank(x * x) OVER w AS squared
      FROM skewed, LATERAL (SELECT (1 + id % 40) / 100::float8) l (level)
      WINDOW w AS (PARTITION BY grp ORDER BY x DESC ROWS 1 PRECEDING)) s JOIN expected USING (id);
SELECT pdr_flag(1, NULL) OVER () AS null_level, pdr_rank(1, NULL::pdr_options) OVER () AS null_options;

-- A spilled partition, a rescan and a backward cursor.
SET work_mem = '64kB';
SELECT count(*) AS differing FROM (TABLE answers EXCEPT TABLE expected) s;
RESET work_mem;
SELECT count(*) AS differing FROM (
  SELECT id, rank FROM generate_series(0, 3) g,
    LATERAL (SELECT id, pdr_rank(x) OVER () AS rank FROM skewed WHERE grp = g) s
  EXCEPT SELECT id, rank FROM expected) s;
BEGIN;
DECLARE ends SCROLL CURSOR FOR SELECT x, pdr_flag(x) OVER () FROM generate_series(1, 100) x;
FETCH LAST ends;
FETCH BACKWARD 3 ends;
COMMIT;
