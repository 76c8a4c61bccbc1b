\pset format unaligned
\pset tuples_only on
SET client_min_messages = warning;

-- Each variation gives the same answers through windows, aggregates, models and merges.
CREATE TABLE variations AS
SELECT n, (given || scale)::pdr_options AS options
FROM unnest(ARRAY['selector=normal', 'selector=ucv', 'selector=bcv', 'selector=ccv', 'selector=mcv',
  'selector=tcv', 'selector=mlcv', 'selector=amise', 'kernel=uniform', 'adaptive=knn',
  'adaptive=knn, k=5', 'adaptive=variable', 'adaptive=variable_unscaled', 'discrete=true',
  'selector=amise, adaptive=variable, adjust=2']) WITH ORDINALITY AS t (given, n),
  unnest(ARRAY['', ', scale=log']) scale;
CREATE TABLE sample AS SELECT id, grp, round(x * 300) / 300 AS x FROM skewed WHERE id <= 2000;

SELECT count(*), string_agg(options::text, '; ') FILTER (WHERE NOT agree)
FROM variations,
LATERAL (SELECT pdr_merge(part) AS model
         FROM (SELECT pdr_fit(x, options) AS part FROM sample GROUP BY grp) parts) merged,
LATERAL (SELECT mpr_interval(x, 0.8, options) AS mpr,
                pdr_rank(1.2345, options) WITHIN GROUP (ORDER BY x) AS new_rank FROM sample) whole,
LATERAL (SELECT bool_and(density = pdr_density(model, x) AND rank = pdr_rank(model, x)
                         AND flag = pdr_flag(model, x) AND flag = (rank <= 0.05)
                         AND pdr_flag(model, x + 1e-3) = (pdr_rank(model, x + 1e-3) <= 0.05))
                AND mpr = mpr_interval(model, 0.8) AND new_rank = pdr_rank(model, 1.2345) AS agree
         FROM (SELECT x, pdr_density(x, options) OVER () AS density,
                      pdr_rank(x, options) OVER () AS rank,
                      pdr_flag(x, 0.05, options) OVER () AS flag FROM sample) windows) checks;

-- Densities that can be worked out by hand.
SELECT x, pdr_density(x, pdr_options(kernel => 'uniform', bandwidth => 2)) OVER () * 10,
       pdr_density(x, pdr_options(discrete => true)) OVER ()
FROM unnest('{1, 1, 2, 3, 9}'::int[]) x;
SELECT round(pdr_density(x, pdr_options(adaptive => 'knn')) OVER ()::numeric, 6),
       round((CASE x WHEN 0 THEN 2 + exp(-0.5) ELSE 1 + 2 * exp(-0.5) END / 6 / sqrt(2 * pi()))::numeric, 6)
FROM unnest('{0, 0, 2}'::int[]) x;

SELECT mpr_interval(m, 0.9), pdr_bandwidth(m), pdr_density(m, 3), pdr_density(m, 2.5),
       pdr_flag(m, 7), pdr_flag(m, 2.5), pdr_flag(m, 3)
FROM (SELECT pdr_fit(x, n, pdr_options(discrete => true)) AS m
      FROM (VALUES (1, 40), (2, 30), (3, 5), (4, 24), (7, 1)) v (x, n)) s;
SELECT pdr_density(3, pdr_options(discrete => true)) WITHIN GROUP (ORDER BY 3);

-- Standard errors and tests. Counts of 40 and 24 give z = 2.
SELECT round(pdr_density_stderr(m, 1)::numeric, 6), round(pdr_density_test(m, 1, 4)::numeric, 6),
       pdr_density_test(m, 0.1::real, 0.1), pdr_density_stderr(m, 'NaN'), pdr_density_test(m, 1, NULL)
FROM unnest('{discrete=true, "kernel=uniform, bandwidth=1", lower_limit=10}'::pdr_options[]) options,
LATERAL (SELECT pdr_fit(x, n, options) AS m FROM (VALUES (1, 40), (4, 24), (0.1, 36)) v (x, n)) s;

-- Where a selector has no optimum, each statement says so once.
RESET client_min_messages;
SELECT grp, mpr_interval(id % 8, 0.5, pdr_options(selector => 'ucv')) = mpr_interval(id % 8)
FROM sample GROUP BY grp ORDER BY grp;
SELECT pdr_bandwidth(pdr_fit(id % 8, pdr_options(selector => 'mlcv'))) = pdr_bandwidth(pdr_fit(id % 8))
FROM sample;

DROP TABLE variations, sample;
