-- Beyond 2^53 different whole numbers may be one float8. A fit refuses them where that matters.
CREATE TABLE large AS
SELECT i, (1::bigint << 60) + CASE i WHEN 7 THEN 100 ELSE i % 10 END AS crowded,
       1700000000000000000 + (i / 2) * 86400000000007 + i % 2 AS nanoseconds
FROM generate_series(1, 2000) i;
ANALYZE large;
SELECT error_of('SELECT pdr_fit(crowded) FROM large');

CREATE TEMP TABLE calls (call) AS VALUES
  ('pdr_fit(x)'), ('pdr_fit(x, 2)'), ('pdr_fit(x, 2::bigint, pdr_options(adjust => 2))'),
  ('mpr_interval(x)'), ('mpr_interval(x, 0.9)'), ('pdr_rank(1) WITHIN GROUP (ORDER BY x)'),
  ('pdr_density(1) WITHIN GROUP (ORDER BY x)'), ('pdr_density(x) OVER ()'),
  ('pdr_rank(x) OVER ()'), ('pdr_flag(x) OVER ()'), ('pdr_rank_given(i, x) OVER ()'),
  ('pdr_flag_given(x, i) OVER ()'), ('pdr_ranksum(x, i % 3 = 0)'),
  ('pdr_match(x, (SELECT pdr_fit(x::float8) FROM s), 1) OVER ()');
CREATE FUNCTION pg_temp.outcomes(x text) RETURNS text LANGUAGE sql AS $$
  SELECT string_agg(DISTINCT split_part(error_of(query), ' | ', 1), ', ') FROM (
    SELECT format('WITH s AS (SELECT i, %s AS x FROM large) SELECT %s FROM s', x, call) FROM calls
    UNION ALL
    SELECT format('SELECT pdr_report(''large'', ''i'', %L)', x)
    UNION ALL
    SELECT format('SELECT pdr_report(''large'', ''i'', ''i'', given => %L)', x)) q (query)
$$;
SELECT kind, pg_temp.outcomes(x) AS bigint, pg_temp.outcomes(format('(%s)::numeric', x)) AS numeric
FROM (VALUES
  ('crowded', 'crowded'),
  ('negative', '-crowded'),
  ('consecutive', '(1::bigint << 60) + i'),
  ('beside gross errors', 'CASE i WHEN 1 THEN 0 WHEN 2 THEN 4 * crowded ELSE crowded END'),
  ('beside NULLs', 'CASE WHEN i < 500 THEN crowded END'),
  ('beyond bigint', '1e30 + i'),
  ('less an offset', 'crowded - (1::bigint << 60)'),
  ('constant', '(1::bigint << 60) + 1'),
  ('close but exact', '(1::bigint << 60) + 256 * (i % 10)'),
  ('spread, with a few ties', 'nanoseconds'),
  ('mostly a placeholder', 'CASE WHEN i < 300 THEN nanoseconds ELSE 9223372036854775807 END'),
  ('a few among small values', 'CASE WHEN i < 30 THEN crowded ELSE i END'),
  ('many decimals', '1 + i * 1e-25')) cases (kind, x);
SELECT pg_temp.outcomes('crowded::float8') AS rounded_on_request,
       (pdr_summary(pdr_fit(crowded - (1::bigint << 60)))).n_distinct,
       pdr_fit(nanoseconds) = pdr_fit(nanoseconds::float8) AS bigint_as_cast,
       pdr_fit(i / 7e5) = pdr_fit((i / 7e5)::float8) AS numeric_as_cast
FROM large;
SELECT (pdr_summary(pdr_fit(x))).n_invalid, (pdr_summary(pdr_fit(x))).min
FROM unnest('{NaN,Infinity,-Infinity,1e400,1e-400,1}'::numeric[]) x;

-- Each group is judged by itself, whichever worker saw its rows.
SELECT left(error_of($$SELECT pdr_report('large', 'i', 'CASE WHEN i < 100 THEN crowded ELSE i END',
                                         'i < 100')$$), 5) AS one_group;
CALL prefer_workers();
SELECT plan_has('SELECT pdr_fit(crowded) FROM large', '"Partial"') AS in_workers,
       left(error_of('CREATE TEMP TABLE m AS SELECT pdr_fit(crowded) FROM large'), 5) AS crowded,
       error_of('CREATE TEMP TABLE m AS SELECT pdr_fit(nanoseconds) FROM large') AS spread;
RESET ALL;

-- A count may be of any number type, and must be whole.
SELECT ARRAY[pdr_fit(x, n), pdr_fit(x, n::int), pdr_fit(x, n::smallint), pdr_fit(x::real, n::real),
             pdr_fit(x::numeric, n::bigint), pdr_fit(x::bigint, n::float8), pdr_fit(x, n, '')]
       = array_fill((SELECT pdr_fit(i % 9) FROM large), '{7}') AS same_model
FROM (SELECT i % 9 AS x, sum(1::bigint) AS n FROM large GROUP BY 1) s;
SELECT error_of(format('SELECT pdr_fit(1, %L::numeric)', n)) FROM unnest('{2.5,-1,NaN,Infinity}'::text[]) n;
DROP TABLE large;
