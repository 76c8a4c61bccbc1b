\pset null NULL
CREATE TEMP TABLE targets AS
SELECT grp, pdr_fit(x) AS model, pdr_fit(x, pdr_options(scale => 'log')) AS logs FROM skewed GROUP BY grp;
CREATE TEMP VIEW draws AS
SELECT seed, id, x, pdr_match(x, (SELECT model FROM targets WHERE grp = 0), 100, seed)
                    OVER (PARTITION BY seed ORDER BY id) AS drawn
FROM skewed, generate_series(1, 2) seed WHERE grp = 2;

-- The candidates have a mean of 3 and the target one of 1.
SELECT seed, count(*) FILTER (WHERE drawn) AS drawn, round(avg(x) FILTER (WHERE drawn)::numeric, 1) AS mean,
       bool_and((drawn IS NULL) = (x IS NULL)) AS null_for_null, sum(id) FILTER (WHERE drawn) AS repeatable
FROM draws GROUP BY seed ORDER BY seed;
CREATE TEMP TABLE unspilled AS TABLE draws;
SET work_mem = '64kB';
SELECT count(*) AS differing FROM (TABLE draws EXCEPT TABLE unspilled) s;
RESET work_mem;

-- Each partition with a model and a size of its own, from a join.
SELECT grp, count(*) FILTER (WHERE drawn) AS drawn, round(avg(x) FILTER (WHERE drawn)) AS mean
FROM (SELECT t.grp, x, pdr_match(x, logs, 100 * (t.grp + 1)) OVER (PARTITION BY t.grp) AS drawn
      FROM skewed, targets t) s GROUP BY grp ORDER BY grp;

-- Invalid values are never drawn, and a real is the decimal that it prints as.
SELECT x, pdr_match(x, m, 2) OVER () AS two, pdr_match(x, m, 0) OVER () AS none,
       pdr_match(x, NULL, 1) OVER () AS no_model, pdr_match(x, m, NULL) OVER () AS no_size,
       pdr_match(x, m, 1, NULL) OVER () AS no_seed
FROM unnest('{0.1,99.9,100,NaN,NULL}'::real[]) x,
     (SELECT pdr_fit(v, pdr_options(upper_limit => 99.9)) FROM unnest('{0.1,99.9}'::float8[]) v) t (m);

SELECT count(*) FILTER (WHERE drawn) AS despite_a_gap
FROM (SELECT pdr_match(x, (SELECT pdr_fit(v) FROM generate_series(1, 1000) v), 200) OVER () AS drawn
      FROM generate_series(251, 2000) x) s;

-- At most one row of a cluster is drawn, and a row with no cluster is no candidate.
SELECT count(*) FILTER (WHERE drawn) AS drawn, count(DISTINCT cluster) FILTER (WHERE drawn) AS clusters,
       round(avg(x) FILTER (WHERE drawn)::numeric, 1) AS mean,
       bool_and((drawn IS NULL) = (x IS NULL OR cluster IS NULL)) AS null_for_null
FROM (SELECT x, cluster, pdr_match(x, cluster::text, model, 100, seed => 3) OVER (ORDER BY id) AS drawn
      FROM skewed s, targets t, nullif(id / 150, 7) cluster WHERE s.grp = 2 AND t.grp = 0) s;

-- Weights: 90% and 10% of the sample stand for half of the target each.
CREATE TEMP TABLE pair AS
SELECT pdr_fit(x, 90 - 80 * x) AS sample, pdr_fit(x, pdr_options(lower_limit => 0)) AS target,
       pdr_fit(-1, pdr_options(lower_limit => 0)) AS empty
FROM generate_series(0, 1) x;
SELECT x, round(pdr_match_weight(sample, target, x)::numeric, 4) AS weight,
       round(pdr_match_weight(target, sample, x)::numeric, 4) AS reversed,
       round(pdr_match_weight(sample, target, x, max_weight => 2)::numeric, 4) AS capped,
       pdr_match_weight(sample, sample, x) AS itself, pdr_match_weight(sample, empty, x) AS empty
FROM pair, unnest('{0,1,1e308,-1,NaN,NULL}'::float8[]) x;
SELECT round(avg(x)) AS biased, round((sum(w * x) / sum(w))::numeric, 2) AS weighted,
       (SELECT round(avg(x)::numeric, 2) FROM skewed WHERE grp = 0) AS target
FROM (SELECT x, pdr_match_weight(s.model, t.model, x) AS w
      FROM skewed JOIN targets s USING (grp), targets t WHERE s.grp = 3 AND t.grp = 0) weighted;
SELECT round(max(pdr_match_weight(sample, target, x))::numeric, 6) AS root_of_the_rows
FROM generate_series(501, 900) x, (SELECT pdr_fit(v) FILTER (WHERE v > 500), pdr_fit(v)
                                   FROM generate_series(1, 900) v) m (sample, target);

\pset tuples_only on
\pset format unaligned
SELECT error_of('SELECT ' || call || ' FROM pair, unnest(''{0,1,NaN,NULL}''::float8[]) WITH ORDINALITY t (x, i)')
FROM unnest(ARRAY['pdr_match(x, target, 3) OVER ()', 'pdr_match(x, target, -1) OVER ()',
                  'pdr_match(x, target, 9223372036854775807) OVER ()', 'pdr_match(x, empty, 1) OVER ()',
                  'pdr_match(x, ''one'', target, 2) OVER ()', 'pdr_match(x, i::text, target, 1, i) OVER ()',
                  'pdr_match(x, target, i) OVER ()', 'pdr_match(x, target, 1, i) OVER ()',
                  'pdr_match(x, target, nullif(i, 1)) OVER ()',
                  'pdr_match(x, CASE i WHEN 1 THEN target ELSE sample END, 1) OVER ()',
                  'pdr_match(x, (SELECT pdr_fit(1, pdr_options(period => 360))), 1) OVER ()',
                  'pdr_match_weight(sample, (SELECT pdr_fit(1, pdr_options(period => 360))), x)',
                  'pdr_match_weight(sample, target, x, 0.5)',
                  'pdr_match_weight(sample, target, x, ''NaN'')']) call;
