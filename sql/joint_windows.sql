-- Windows on two columns, against the method written out in SQL.
\pset format unaligned
CREATE TEMP TABLE pairs AS
SELECT id, round((g + g * uniform('x' || id))::numeric, 2)::float8 AS x, round(g::numeric, 1)::float8 AS g
FROM generate_series(1, 120) id, LATERAL (SELECT 1 - ln(uniform('g' || id))) given (g);

CREATE TEMP TABLE h AS
SELECT (percentile_cont(0.75) WITHIN GROUP (ORDER BY x) - percentile_cont(0.25) WITHIN GROUP (ORDER BY x))
         / 1.34 * count(*) ^ (-1 / 6.0) AS hx,
       (percentile_cont(0.75) WITHIN GROUP (ORDER BY g) - percentile_cont(0.25) WITHIN GROUP (ORDER BY g))
         / 1.34 * count(*) ^ (-1 / 6.0) AS hg
FROM pairs;
CREATE FUNCTION pg_temp.kernel(u float8) RETURNS float8 LANGUAGE sql RETURN exp(-least(u * u, 400) / 2);

-- The sum at every x and every given.
CREATE TEMP TABLE sums AS
SELECT a.x, b.g, sum(pg_temp.kernel((a.x - j.x) / hx) * pg_temp.kernel((b.g - j.g) / hg)) AS s
FROM (SELECT DISTINCT x FROM pairs) a, (SELECT DISTINCT g FROM pairs) b, pairs j, h GROUP BY 1, 2;

SELECT max(abs(density / (s / (2 * pi() * 120 * hx * hg)) - 1)) < 1e-9 AS densities_agree,
       bool_and(flag = (rank <= 0.1)) AS flags_agree, count(*) FILTER (WHERE flag) AS flagged
FROM (SELECT x, g, pdr_density(point(x, g)) OVER () AS density, pdr_rank(point(x, g)) OVER () AS rank,
             pdr_flag(point(x, g), 0.1) OVER () AS flag FROM pairs) ours JOIN sums USING (x, g), h;

-- Where all rows have one given, it changes no rank.
SELECT bool_and(rank_given = rank) AS conditional_ranks_agree, bool_and(flag = (rank <= 0.05)) AS flags_agree
FROM (SELECT pdr_rank(x) OVER () AS rank, pdr_rank_given(x, 7) OVER () AS rank_given,
             pdr_flag_given(x, 7) OVER () AS flag FROM pairs) ours;

-- A row that is ordinary in each column alone.
SELECT id, one, other, joint, given
FROM (SELECT id, pdr_flag(x, 0.01) OVER () AS one, pdr_flag(y, 0.01) OVER () AS other,
             pdr_flag(point(x, y), 0.01) OVER () AS joint, pdr_flag_given(x, y, 0.01) OVER () AS given
      FROM (SELECT i, i, i FROM generate_series(1, 1000) i UNION ALL SELECT 0, 200, 800) t (id, x, y)) s
WHERE id = 0;

-- NULL is skipped. An invalid row is flagged, however small its group. Limits are those of x.
SELECT x, y, pdr_density(point(x, y), o) OVER () AS density, pdr_rank(point(x, y), o) OVER () AS rank,
       pdr_flag(point(x, y), 0.05, o) OVER () AS flag,
       pdr_rank_given(x, y, o) OVER () AS rank_given, pdr_flag_given(x, y, 0.05, o) OVER () AS flag_given
FROM (VALUES (NULL, 1::float8), (1::float8, NULL), ('NaN', 1), (1, 'NaN'), (1, '-Infinity'), (-1, 1), (1, -1)) t (x, y),
     pdr_options(lower_limit => 0) o;
SELECT pdr_rank(NULL::point) OVER (), pdr_flag(point(1, 1), NULL) OVER (), pdr_flag_given(1, 1, NULL) OVER ();

-- One point: 1 / (2 pi 2 5), and with adjust a quarter of that.
SELECT round(pdr_density(point(0, 0), pdr_options(bandwidth => 2, bandwidth_y => 5)) OVER ()::numeric, 8) AS fixed,
       round(pdr_density(point(0, 0), pdr_options(bandwidth => 2, bandwidth_y => 5, adjust => 2)) OVER ()::numeric, 8) AS adjusted;

-- The log scale, other types, partitions and a spill change nothing else.
SET work_mem = '64kB';
SELECT bool_and(a = b) AS log_scale, bool_and(c = d) AS reals, bool_and(e = f) AS levels_by_row
FROM (SELECT pdr_rank(point(x + 1, id), pdr_options(scale => 'log')) OVER w AS a,
             pdr_rank(point(ln(x + 1), id)) OVER w AS b,
             pdr_rank_given(x::real, id::real) OVER w AS c, pdr_rank_given(x::numeric, id) OVER w AS d,
             pdr_flag(point(x, id), (1 + id % 9) / 100.0) OVER w AS e,
             pdr_rank(point(x, id)) OVER w <= (1 + id % 9) / 100.0 AS f
      FROM skewed WINDOW w AS (PARTITION BY grp)) s;
RESET work_mem;

-- Angles. Without a period, 179 is far from all the rest.
SELECT pdr_flag AS plain, wrapped, plain_pair, wrapped_pair
FROM (SELECT a, pdr_flag(a) OVER (), pdr_flag(a, 0.05, o) OVER () AS wrapped,
             pdr_flag(point(a, -a)) OVER () AS plain_pair, pdr_flag(point(a, -a), 0.05, o) OVER () AS wrapped_pair
      FROM unnest(array_fill(-179, ARRAY[5]) || ARRAY[179, 0, 90] || ARRAY(SELECT generate_series(-178, -160))) a,
           pdr_options(period => 360) o) s
WHERE a = 179;
SELECT mpr_interval(a, 0.5, o) AS signed, mpr_interval((a + 540) % 360, 0.5, o) AS from_zero,
       mpr_interval(pdr_fit(a, o)) AS stored, pdr_flag(pdr_fit(a, o), 540) AS at_the_seam,
       pdr_flag(pdr_fit(a, o), 360) AS opposite, pdr_rank(pdr_fit(a, o), 185) = pdr_rank(pdr_fit(a, o), -175) AS any_turn
FROM generate_series(160, 179) i, unnest(ARRAY[i, -i]) a, pdr_options(period => 360) o;

SELECT error_of(format('SELECT %s', call)) FROM (VALUES
  ($$pdr_rank(point(1, 2), pdr_options(kernel => 'uniform')) OVER ()$$),
  ($$pdr_rank_given(1, 2, pdr_options(adaptive => 'knn', k => 3)) OVER ()$$),
  ($$pdr_fit(point(1, 2), pdr_options(selector => 'ucv'))$$),
  ($$pdr_fit(NULL::point, pdr_options(discrete => true))$$),
  ($$pdr_rank(1, pdr_options(bandwidth_y => 1)) OVER ()$$),
  ($$pdr_rank(1, pdr_options(period_y => 24)) OVER ()$$),
  ($$mpr_interval(1, 0.5, pdr_options(bandwidth_y => 1))$$),
  ($$pdr_flag(point(1, 2), 0.5) OVER ()$$),
  ($$pdr_flag_given(1, 2, 'NaN') OVER ()$$),
  ($$pdr_fit(point(i, i), pdr_options(adjust => i)) FROM generate_series(1, 2) i$$)) calls (call);
