\pset null NULL
SELECT mpr_interval(x) AS half, mpr_interval(x, 1) AS whole, mpr_interval(x, NULL) AS null_fraction,
       pdr_rank(3) WITHIN GROUP (ORDER BY x) AS fitted, pdr_rank(1e6) WITHIN GROUP (ORDER BY x) AS far,
       pdr_rank('NaN') WITHIN GROUP (ORDER BY x) AS invalid,
       round(pdr_density(50.5) WITHIN GROUP (ORDER BY x)::numeric, 9) AS density
FROM generate_series(1, 100) x;

-- No rows, only NULLs, and only invalid values.
SELECT mpr_interval(x), pdr_rank(1) WITHIN GROUP (ORDER BY x), pdr_density(1) WITHIN GROUP (ORDER BY x)
FROM skewed WHERE false;
SELECT mpr_interval(x), pdr_rank(1) WITHIN GROUP (ORDER BY x)
FROM unnest('{NULL,NaN}'::float8[]) x GROUP BY x;

SELECT mpr_interval(x, 0.8, pdr_options(bandwidth => 10))
FROM generate_series(1, 100) i, LATERAL (VALUES (i), (10000 + i)) t (x);
SELECT mpr_interval(greatest(i - 60, 0), 0.9) AS mode_on_boundary FROM generate_series(1, 100) i;
SELECT mpr_interval(i % 2 * 100, 0.9) AS two_values FROM generate_series(1, 1000) i;
SELECT mpr_interval(x, 1) AS zeros FROM unnest('{0,-0}'::float8[]) x;
SELECT round(pdr_density(1, pdr_options(bandwidth => 2)) WITHIN GROUP (ORDER BY 1::float8)::numeric, 6);

-- The range holds exactly the rows that rank highest.
SELECT grp, mpr, count(*) FILTER (WHERE mpr_contains(mpr, x)) AS inside,
       min(rank) FILTER (WHERE mpr_contains(mpr, x)) > max(rank) FILTER (WHERE NOT mpr_contains(mpr, x)) AS densest
FROM (SELECT grp, x, mpr_interval(x) OVER w AS mpr, pdr_rank(x) OVER w AS rank
      FROM skewed WINDOW w AS (PARTITION BY grp)) s GROUP BY grp, mpr ORDER BY grp;
SELECT mpr, x, mpr_contains(mpr, x)
FROM unnest('{"{}","{(1,2)}","{[1,)}","{(,0],[2,2]}"}'::nummultirange[]) mpr, unnest('{1,2,NaN}'::float8[]) x;

-- Under OVER, and beside others that share its input, an aggregate equals a query of its own.
SELECT bool_and(growing IS NOT DISTINCT FROM (SELECT mpr_interval(x) FROM skewed WHERE id <= s.id)) AS growing,
       bool_and(moving IS NOT DISTINCT FROM
                (SELECT mpr_interval(x, 0.9) FROM skewed WHERE id BETWEEN s.id - 20 AND s.id)) AS moving
FROM (SELECT id, mpr_interval(x) OVER (ORDER BY id) AS growing,
             mpr_interval(x, 0.9) OVER (ORDER BY id ROWS 20 PRECEDING) AS moving
      FROM skewed WHERE id <= 200) s;
SELECT (pdr_rank(1) WITHIN GROUP (ORDER BY x), pdr_rank(9, pdr_options(adjust => 2)) WITHIN GROUP (ORDER BY x),
        pdr_density(1) WITHIN GROUP (ORDER BY x))
     = ((SELECT pdr_rank(1) WITHIN GROUP (ORDER BY x) FROM skewed),
        (SELECT pdr_rank(9, pdr_options(adjust => 2)) WITHIN GROUP (ORDER BY x) FROM skewed),
        (SELECT pdr_density(1) WITHIN GROUP (ORDER BY x) FROM skewed)) AS shared
FROM skewed;

-- Parallel workers, some of which see no rows or only NULLs; and a hash table that spills.
CREATE VIEW ranges AS
SELECT grp, mpr_interval(x) AS plain, mpr_interval(x, 0.9, pdr_options(scale => 'log')) AS logs,
       mpr_interval(x) FILTER (WHERE id < 30) AS few, mpr_interval(CASE WHEN id > 19990 THEN x END) AS nulls
FROM skewed GROUP BY grp;
CREATE TEMP TABLE serial AS TABLE ranges;
CALL prefer_workers();
SELECT plan_has('TABLE ranges', '"Partial"') AS in_workers;
CREATE TEMP TABLE parallel AS TABLE ranges;
RESET ALL;
SELECT count(*) AS same FROM (TABLE parallel INTERSECT TABLE serial) s;
DROP VIEW ranges;
CREATE TEMP TABLE unspilled AS SELECT mpr_interval(x) FROM skewed GROUP BY id % 1000;
SET work_mem = '64kB';
SET enable_sort = off;
SELECT count(*) AS differing FROM (SELECT mpr_interval(x) FROM skewed GROUP BY id % 1000 EXCEPT TABLE unspilled) s;
