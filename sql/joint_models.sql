\pset format unaligned
CREATE TABLE pairs AS
SELECT id, grp, x + g AS x, g FROM skewed, LATERAL (SELECT round(10 * uniform('g' || id)::numeric, 2)::float8) given (g);
ANALYZE pairs;
CREATE TEMP TABLE fitted AS SELECT pdr_fit(point(x, g)) AS model FROM pairs;
SELECT n, n_invalid, n_distinct = (SELECT count(DISTINCT (x, g)) FROM pairs WHERE x IS NOT NULL) AS distinct_points,
       round(bandwidth_y::numeric, 2) AS bandwidth_y
FROM fitted, pdr_summary2d(model);

-- A fitted row gets what the windows gave it.
SELECT bool_and(pdr_density(model, point(x, g)) = density) AS density,
       bool_and(pdr_rank(model, point(x, g)) = rank) AS rank,
       bool_and(pdr_flag(model, point(x, g), 0.01) = flag) AS flag,
       bool_and(pdr_rank_given(model, x, g) = rank_given) AS rank_given,
       bool_and(pdr_flag_given(model, x, g) = flag_given) AS flag_given
FROM (SELECT x, g, pdr_density(point(x, g)) OVER () AS density, pdr_rank(point(x, g)) OVER () AS rank,
             pdr_flag(point(x, g), 0.01) OVER () AS flag, pdr_rank_given(x, g) OVER () AS rank_given,
             pdr_flag_given(x, g) OVER () AS flag_given FROM pairs) windows, fitted;

-- Ranges and regions hold their share of the rows.
SELECT fraction,
       (SELECT bool_and(mpr_contains(mpr_interval_given(model, g, fraction), x) = (rank > 1 - fraction))
        FROM pairs, pdr_rank_given(model, x, g) rank
        WHERE id <= 4000 AND abs(rank - (1 - fraction)) > 0.004) AS ranges_follow_ranks,
       (SELECT round(sum(CASE WHEN is_hole THEN -1 ELSE 1 END) / 19794.0, 2)
        FROM mpr_region(model, fraction), pairs WHERE outline @> point(x, g)) AS in_region
FROM fitted, unnest(ARRAY[0.5, 0.9]) fraction;

-- The same model from parts, from workers, under OVER, and from its text.
SELECT (SELECT pdr_merge(part) FROM (SELECT pdr_fit(point(x, g)) AS part FROM pairs GROUP BY id % 97) parts) = model AS merged,
       (SELECT pdr_fit(point(x, g)) OVER (ORDER BY grp) FROM pairs ORDER BY grp DESC LIMIT 1) = model AS running,
       model::text::pdr_model2d = model AS from_text
FROM fitted;
CALL prefer_workers();
SELECT plan_has('SELECT pdr_fit(point(x, g)) FROM pairs', 'Partial') AS in_workers;
CREATE TEMP TABLE parallel AS
SELECT pdr_fit(point(x, g)) AS model, pdr_fit(point(x, g)) FILTER (WHERE id = 5) AS one FROM pairs;
RESET ALL;
SELECT parallel.model = fitted.model AS same, (pdr_summary2d(one)).n FROM parallel, fitted;

-- Invalid points, far ones, and models with nothing to go on.
SELECT x, g, pdr_density(model, point(x, g)) AS density, pdr_flag(model, point(x, g)) AS flag,
       pdr_flag_given(model, x, g) AS flag_given, mpr_interval_given(model, g) IS NULL AS no_range
FROM fitted, (VALUES ('NaN'::float8, 5::float8), (5, 'Infinity'), (1e308, 5), (5, -1e308)) t (x, g);
SELECT pdr_fit(NULL::point) IS NULL AS only_nulls;
SELECT n, n_invalid, bandwidth, pdr_rank(model, point(1, 1)) AS valid, pdr_rank(model, point('NaN', 1)) AS invalid,
       pdr_flag(model, point(1, 1)), pdr_flag_given(model, 1, 1), mpr_interval_given(model, 1),
       (SELECT count(*) FROM mpr_region(model)) AS outlines
FROM (SELECT pdr_fit(point('NaN', 1)) AS model) m, pdr_summary2d(model);
SELECT * FROM mpr_region((SELECT pdr_fit(point(3, 4))));

SELECT error_of(format('SELECT %s FROM fitted', call)) FROM (VALUES
  ('mpr_region(model, 0)'), ('mpr_interval_given(model, 1, 1.5)'), ('pdr_flag(model, point(1, 1), 0)'),
  ('pdr_flag_given(model, 1, 1, 1)'), ('left(model::text, 400)::pdr_model2d'),
  ('pdr_fit(1)::text::pdr_model2d'), ('model::text::pdr_model'),
  ('pdr_model2d_combine(model, (SELECT pdr_fit(point(1, 1), pdr_options(adjust => 2))))')) calls (call);
SELECT error_of($$WITH RECURSIVE doubled (model) AS (
    SELECT pdr_fit(point(1, 1)) UNION ALL SELECT pdr_model2d_combine(model, model) FROM doubled)
  SELECT count(*) FROM doubled$$);
DROP TABLE pairs;
