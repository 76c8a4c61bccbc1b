-- The paper's tables, each value beside the published one.
SET work_mem = '256MB';
SET jit = off;

-- One model for each of the 22 items, and one for each estimator on the sample of Wilson B factors.
-- The sample's use the published bandwidths.
CREATE TABLE models AS
SELECT item AS name, pdr_fit(value) AS model FROM measurements GROUP BY item
UNION ALL
SELECT name, (SELECT pdr_fit(value, options) FROM sample)
FROM (SELECT quantity, pdr_options(bandwidth => value) FROM published WHERE file = 'bandwidths'
      UNION ALL VALUES ('h.knn', pdr_options(adaptive => 'knn_undamped')),
                       ('h.var', pdr_options(adaptive => 'variable_unscaled'))) e (name, options);

CREATE TABLE densities AS
SELECT name, value, rows, pdr_density(model, value) AS density
FROM (SELECT item, value, count(*) FROM measurements GROUP BY item, value
      UNION ALL
      SELECT name, value, count(*) FROM sample, models WHERE name LIKE 'h.%' GROUP BY name, value
      ORDER BY 1, 2) v (name, value, rows)
JOIN models USING (name);
CREATE INDEX ON densities (name);
ANALYZE densities;

-- The paper walks out from the mode to the first value whose density is at or below a quantile of
-- the rows' densities. So it gives one range, where mpr_interval gives every part.
CREATE TABLE walks AS
SELECT name, percent, threshold, low, high, min, max, mpr_interval(model, percent / 100.0) AS mpr
FROM models, pdr_summary(model),
     LATERAL (SELECT percentile_cont('{.5, .4, .3, .2, .1, .05}'::float8[])
                     WITHIN GROUP (ORDER BY density) AS thresholds
              FROM densities d, generate_series(1, rows) WHERE d.name = models.name) q,
     unnest('{50, 60, 70, 80, 90, 95}'::int[], thresholds) u (percent, threshold),
     LATERAL (SELECT max(value) FILTER (WHERE value <= mode) AS low,
                     min(value) FILTER (WHERE value >= mode) AS high
              FROM densities d WHERE d.name = models.name AND density <= threshold) edges;

-- Under the paper's names, and with its -999 and 999 for "none".
CREATE TABLE ours AS
SELECT name, quantity, value
FROM models JOIN walks w USING (name), pdr_summary(model) s, LATERAL (VALUES
  ('n', n), ('mean', mean), ('sd', sd), ('skewness', skewness), ('kurtosis', kurtosis),
  ('median', median), ('Q1', q1), ('Q3', q3), ('IQR', q3 - q1), ('min', s.min), ('max', s.max),
  ('outlier_left_highest_0.01', coalesce(low_1, -999)),
  ('outlier_right_lowest_0.01', coalesce(high_1, 999)),
  ('outlier_left_highest_0.05', coalesce(low_5, -999)),
  ('outlier_right_lowest_0.05', coalesce(high_5, 999)),
  ('mode', mode),
  ('density_median_low', coalesce(low, -999)), ('density_median_high', coalesce(high, 999)),
  ('density_IQR', coalesce(high, 999) - coalesce(low, -999))) v (quantity, value)
WHERE percent = 50
UNION ALL
SELECT name, quantity, value
FROM models, (VALUES
  ('z_score', 0.01, 2.58, 'sigma_low_0.01', 'sigma_high_0.01'),
  ('z_score', 0.05, 2, 'sigma_low_0.05', 'sigma_high_0.05'),
  ('tukey', 0.01, NULL, 'IQR1.5_below_Q1', 'IQR1.5_above_Q3'),
  ('tukey', 0.05, NULL, 'IQR1.0_below_Q1', 'IQR1.0_above_Q3'),
  ('percent_cut', 0.002, NULL, 'q0.001', 'q0.999'),
  ('percent_cut', 0.01, NULL, 'q0.005', 'q0.995'),
  ('percent_cut', 0.05, NULL, 'q0.025', 'q0.975')) fences (rule, level, z, low_name, high_name),
  pdr_compare(model, level, z), LATERAL (VALUES (low_name, low), (high_name, high)) v (quantity, value)
WHERE method = rule
UNION ALL
SELECT name, percent || suffix, value
FROM walks, LATERAL (VALUES ('%_density', threshold), ('%_MPR_low', coalesce(low, min)),
                            ('%_MPR_high', coalesce(high, max))) v (suffix, value)
UNION ALL
SELECT 'h', quantity,
       (SELECT pdr_bandwidth(pdr_fit(s.value, pdr_options(selector => substr(quantity, 3))))
        FROM sample s)
FROM published WHERE file = 'bandwidths';

-- The tables have three decimals. The bandwidths come from an optimiser good to about 0.5%.
CREATE TABLE results AS
SELECT file, items.place AS line, p.place, name, quantity, p.value AS published,
       round(ours.value::numeric, 6)::float8 AS pdr,
       coalesce(abs(ours.value - p.value)
                <= CASE file WHEN 'bandwidths' THEN 0.005 * p.value ELSE 0.000501 END, false) AS agrees
FROM published p LEFT JOIN ours USING (name, quantity) LEFT JOIN items ON item = name;
