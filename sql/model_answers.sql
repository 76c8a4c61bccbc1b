\pset null NULL
CREATE TABLE norms AS SELECT grp, pdr_fit(x) AS model FROM skewed GROUP BY grp;

-- A model gives each fitted row what the window gives it, at any level.
SELECT count(*) AS compared,
       count(*) FILTER (WHERE (pdr_density(model, x), pdr_rank(model, x), pdr_flag(model, x),
                               pdr_flag(model, x, level)) <> (density, rank, flag, rank <= level)) AS differing
FROM (SELECT grp, x, (1 + id % 40) / 100::float8 AS level, pdr_density(x) OVER w AS density,
             pdr_rank(x) OVER w AS rank, pdr_flag(x) OVER w AS flag
      FROM skewed WINDOW w AS (PARTITION BY grp)) s JOIN norms USING (grp) WHERE x IS NOT NULL;

-- It gives a new value what WITHIN GROUP gives it.
SELECT pdr_rank(model, 3.00005) = rank AND pdr_density(model, 3.00005) = density
       AND mpr_interval(model, 0.9) = mpr AS same
FROM (SELECT pdr_fit(x) AS model, pdr_rank(3.00005) WITHIN GROUP (ORDER BY x) AS rank,
             pdr_density(3.00005) WITHIN GROUP (ORDER BY x) AS density, mpr_interval(x, 0.9) AS mpr FROM skewed) s;

-- Fresh values are flagged at about the level, by small models too.
SELECT size, level, round(avg(pdr_flag(model, -ln(uniform(g || ' ' || size || ' new ' || i)), level)::int), 3) AS flagged
FROM (SELECT size, g, pdr_fit(-ln(uniform(g || ' ' || i))) AS model
      FROM unnest('{100,1000}'::int[]) size, generate_series(1, 100) g, generate_series(1, size) i GROUP BY 1, 2) m,
     generate_series(1, 200) i, unnest('{0.01,0.05}'::float8[]) level
GROUP BY 1, 2 ORDER BY 1, 2;

SELECT pdr_fit(x) AS hundred FROM (SELECT generate_series(1, 100) UNION ALL SELECT 'NaN'::float8) t (x) \gset
SELECT key, CASE WHEN json_typeof(value) = 'number' THEN round(value::text::numeric, 4)::text ELSE value::text END AS value
FROM json_each(row_to_json(pdr_summary(:'hundred')));
SELECT * FROM pdr_bounds(:'hundred', 0.01);
SELECT x, pdr_rank(:'hundred'::pdr_model, x), pdr_flag(:'hundred'::pdr_model, x)
FROM unnest('{-1e308,50.5,NaN,Infinity,NULL}'::float8[]) x;

-- A curve integrates to 1 even where the tail is very long, and keeps to the limits.
SELECT count(*) AS points, round(sum((x - previous) * (density + previous_density) / 2)
                                 FILTER (WHERE x < 100)::numeric, 2) AS area, max(x) > 1e6 AS reaches_the_end
FROM (SELECT x, density, lag(x) OVER () AS previous, lag(density) OVER () AS previous_density
      FROM pdr_curve((SELECT pdr_fit(x) FROM (SELECT x FROM skewed UNION ALL SELECT 1e6) t))) s;
SELECT min(x), max(x), bool_and(rank > 0) AS valid FROM pdr_curve(
  (SELECT pdr_fit(x, pdr_options(lower_limit => 0.5, upper_limit => 100, scale => 'log')) FROM generate_series(1, 100) x), 20);
SELECT * FROM pdr_curve((SELECT pdr_fit(3)));
SELECT * FROM pdr_clusters((SELECT pdr_fit(x, count) FROM (VALUES (1, 300), (2, 400), (3, 200), (40, 1), (100, 99)) t (x, count)), 0.01);

-- A model too small for the level, and one of invalid values alone.
SELECT x, pdr_flag(model, x), pdr_rank(model, x), mpr_interval(model), (pdr_summary(model)).n_invalid,
       pdr_bandwidth(model) > 0 AS has_bandwidth, pdr_bounds(model), (SELECT count(*) FROM pdr_clusters(model)) AS clusters
FROM (SELECT pdr_fit(x) FROM generate_series(1, 5) x UNION ALL SELECT pdr_fit('NaN'::float8)) m (model),
     LATERAL (SELECT unnest('{9,NaN}'::float8[]) WHERE model IS NOT NULL) v (x);
SELECT pdr_fit(x), pdr_fit(x, 3), pdr_fit(1, 0), pdr_merge(NULL::pdr_model) FROM (VALUES (NULL::float8)) t (x);

-- Counts repeat a row.
SELECT (SELECT pdr_fit(x, count) FROM (SELECT x, count(*) FROM skewed GROUP BY x UNION ALL VALUES (77, 0), (78, NULL)) t)
     = (SELECT pdr_fit(x) FROM skewed) AS same;
SELECT pdr_model_options(pdr_fit(0.21::real, 2, pdr_options(adjust => 2))), mpr_interval(pdr_fit(0.21::real));

-- A replaced model is never answered from the cache, and a tiny cache changes no answer.
CREATE FUNCTION flag_in(g int, x float8) RETURNS boolean LANGUAGE plpgsql
  AS $$ BEGIN RETURN (SELECT pdr_flag(model, x) FROM norms WHERE grp = g); END $$;
BEGIN;
SELECT flag_in(0, 1) AS before;
UPDATE norms SET model = (SELECT pdr_fit(x + 500) FROM skewed WHERE grp = 0) WHERE grp = 0;
SELECT flag_in(0, 1) AS after;
ROLLBACK;
CREATE TEMP VIEW scored AS SELECT id, pdr_flag(model, x * 1.7), pdr_rank(model, x * 1.7), mpr_interval(model)
FROM skewed JOIN norms USING (grp) WHERE id < 200;
CREATE TEMP TABLE expected AS TABLE scored;
SET pdr.model_cache_size = '64kB';
SELECT count(*) AS differing FROM (TABLE scored EXCEPT TABLE expected) s;

\pset format unaligned
\pset tuples_only on
SELECT error_of('SELECT ' || call) FROM unnest(ARRAY[
  'pdr_fit(1, -1)', 'pdr_fit(1, 2000000000000)', 'pdr_fit(x, 600000000000) FROM generate_series(1, 2) x',
  'pdr_flag(pdr_fit(1), 1, 0.5)', 'mpr_interval(pdr_fit(1), 0)', 'pdr_bounds(pdr_fit(1), -1)',
  'pdr_clusters(pdr_fit(1), 1)', 'pdr_curve(pdr_fit(1), 1)']) call;
SELECT error_of(format('SELECT %L::pdr_model', text)) FROM unnest(ARRAY[
  '', 'abc', left(:'hundred', -4), overlay(:'hundred' PLACING '!' FROM 30), overlay(:'hundred' PLACING 'g' FROM 6),
  overlay(:'hundred' PLACING 'zz' FROM 33)]) text;
DROP VIEW scored;
DROP TABLE norms;
