-- No number type needs a cast, and all give the same answers.
CREATE DOMAIN small_real AS real CHECK (VALUE < 1000);
CREATE DOMAIN money_amount AS numeric(8, 2);
CREATE TEMP TABLE typed AS
SELECT i::smallint AS s, i AS i, i::bigint AS b, (i / 100.0)::real AS r, i / 100.0 AS n,
       (i / 100.0)::small_real AS dr, (i / 100.0)::money_amount AS dn
FROM generate_series(1, 80) i;
SELECT mpr_interval(s) AS s, mpr_interval(i) AS i, mpr_interval(b) AS b, mpr_interval(r) AS r,
       mpr_interval(n) AS n, mpr_interval(dr) AS dr, mpr_interval(dn) AS dn FROM typed;
SELECT count(*) AS disagreeing FROM (
  SELECT ARRAY[pdr_rank(s) OVER (), pdr_rank(b) OVER (), pdr_rank(r) OVER (), pdr_rank(n) OVER (),
               pdr_rank(dr) OVER (), pdr_rank(dn) OVER ()] AS ranks, pdr_rank(i) OVER () AS rank FROM typed) s
WHERE rank <> ANY (ranks);

-- A real means the decimal that it prints as.
SELECT count(*) FILTER (WHERE mpr_contains('{[0.21,0.6]}', r)) AS reals,
       count(*) FILTER (WHERE mpr_contains('{[0.21,0.6]}', n)) AS numerics,
       pdr_rank(0.02) WITHIN GROUP (ORDER BY r) = pdr_rank(0.02::real) WITHIN GROUP (ORDER BY n) AS same_rank
FROM typed;
SELECT pdr_rank(99.9::real, pdr_options(upper_limit => 99.9)) OVER () AS within_limit,
       pdr_options(upper_limit => 99.9::real) AS real_limit;
SELECT count(*) AS misread FROM (
  SELECT (uniform(i::text) * 10 ^ (i % 60 - 30))::real AS r FROM generate_series(1, 5000) i) t,
  LATERAL (SELECT lower(mpr_interval(v)) AS seen FROM (VALUES (r)) v (v)) s
WHERE seen <> r::text::numeric;

-- So it does in a point, and every door sees the same one.
CREATE TEMP TABLE pairs AS
SELECT round(uniform(i::text)::numeric, 2)::real AS x, (1.5 + i % 11 / 10.0)::real AS y, scale
FROM generate_series(1, 500) i, unnest('{1,1000001}'::real[]) scale;
SELECT scale, max(abs(by_window - pdr_rank_given(model, x, y))) <= CASE scale WHEN 1 THEN 0 ELSE 1e-5 END
         AS same_ranks,
       bool_and(mpr_contains(mpr_interval_given(model, y, 1), x)) AS reals_contained,
       bool_and(mpr_contains(mpr_interval_given(model, y, 1), x::float8)) AS widened_contained
FROM (SELECT *, pdr_rank_given(x, y) OVER w AS by_window, pdr_fit(point(x, y)) OVER w AS model
      FROM (SELECT x * scale AS x, y, scale FROM pairs) scaled WINDOW w AS (PARTITION BY scale)) s
GROUP BY scale ORDER BY scale;
SELECT pdr_fit(point(x, y)) <> pdr_fit(point(x::text::float8, y::text::float8)) AS differ
FROM pairs WHERE scale = 1;
SELECT pdr_rank_given(202000.2::real, 1, pdr_options(upper_limit => 202000.2)) OVER () AS within_limit;

-- Options and models compare, and an aggregate answers as its model does.
\set log 'pdr_options(scale => ''log'')'
SELECT pdr_model_options(pdr_fit(-i, :log)) = :log AS same_options,
       pdr_fit(i) <> pdr_fit(i, :log) AS other_model, pdr_options() <> :log AS other_options,
       pdr_rank(-1, :log) WITHIN GROUP (ORDER BY -i) AS by_aggregate,
       pdr_rank(pdr_fit(-i, :log), -1) AS by_model
FROM typed;

-- Untyped parameters, as drivers send them.
PREPARE flags AS SELECT count(*) FILTER (WHERE flag) AS flagged
FROM (SELECT pdr_flag(i, $1, $2::pdr_options) OVER () AS flag FROM typed) s;
EXECUTE flags('0.01', 'upper_limit=70');
