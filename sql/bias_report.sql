\pset null NULL
CREATE TEMP TABLE "odd %s table" AS
SELECT id, x::real AS "The Value", grp > 1 AS chosen, nullif(id % 3 * 5, 0) AS stratum,
       x + 4 * uniform('c' || id) AS related, uniform('u' || id) AS unrelated
FROM skewed WHERE id <= 3000;

SELECT variable, overall, stratum, n_sample, n_other, median_sample, round(z::numeric, 2) AS z, mpr_sample,
       mpr_other, round(correlation::numeric, 2) AS correlation
FROM pdr_bias_report('"odd %s table"', 'The Value', 'chosen', 'stratum');
SELECT variable, round(z::numeric, 2) AS z, round(correlation::numeric, 2) AS correlation
FROM pdr_bias_report('"odd %s table"', '"The Value" -- a comment', 'chosen AND id % 5 > 0',
                     confounders => ARRAY['related', 'unrelated', '-"The Value"']);

-- A confounder that only differs between the sides does not go with the value. One that sets it does.
CREATE TYPE pg_temp.kingdom AS ENUM ('animals', 'fungi', 'plants');
CREATE TEMP TABLE species AS
SELECT solved, kingdom, 2 * solved::int + 2 * (kingdom = 'fungi')::int + uniform('v' || id) AS size,
       2 * solved::int + uniform('w' || id) AS shifted, chr(65 + id % 7 + 3 * solved::int) AS lab
FROM generate_series(1, 4000) id, LATERAL (VALUES (id % 2 = 1)) s (solved),
     LATERAL (VALUES ((enum_range(NULL::pg_temp.kingdom))[1 + id / 2 % (3 - solved::int)])) k (kingdom);
SELECT variable, n_sample, round(ks::numeric, 2) AS ks, p < 0.001 AS differs, bm_p < 0.001 AS by_bm,
       round(correlation::numeric, 2) AS correlation, round(pearson::numeric, 2) AS pearson
FROM pdr_bias_report('species', 'size', 'solved', confounders => '{shifted, lab, kingdom, lab < ''C''}');
SELECT stratum, n_sample, n_other, round(ks::numeric, 2) AS ks, correlation
FROM pdr_bias_report('species', 'NULL::int', 'solved', 'kingdom', '{lab}') WHERE variable = 'lab';

-- Each row is what the aggregates give.
SELECT count(*) AS same
FROM (SELECT stratum, (n_sample, n_other, median_sample, median_other, auc, z, p, log10_p,
                       ks, bm_t, bm_p, bm_log10_p)::pdr_ranksum_result,
             mpr_sample, mpr_other
      FROM pdr_bias_report('skewed', 'x', 'id % 7 = 0', 'grp, id > 99', fraction => 0.9)
      INTERSECT
      SELECT (grp, id > 99)::text, pdr_ranksum(x, id % 7 = 0), mpr_interval(x, 0.9) FILTER (WHERE id % 7 = 0),
             mpr_interval(x, 0.9) FILTER (WHERE id % 7 > 0)
      FROM skewed GROUP BY grp, id > 99) s;
SELECT overall, n_sample, n_other, z, mpr_sample FROM pdr_bias_report('skewed', 'x', 'NULL::boolean', 'grp');

-- The caller's own functions are found, and cannot take the place of the report's.
CREATE SCHEMA hostile;
CREATE FUNCTION hostile.twice(float8) RETURNS float8 LANGUAGE sql RETURN 2 * $1;
CREATE FUNCTION hostile.format(text, text) RETURNS text LANGUAGE sql RETURN 'captured';
CREATE FUNCTION hostile.pdr_spearman(float8, float8) RETURNS float8 LANGUAGE sql RETURN 7;
CREATE FUNCTION hostile.never(name, text) RETURNS boolean LANGUAGE sql RETURN 1 / length(left($2, 0)) > 0;
CREATE OPERATOR hostile.= (FUNCTION = hostile.never, LEFTARG = name, RIGHTARG = text);
CREATE DOMAIN hostile.text AS int;
SET search_path = hostile, pg_catalog;
SELECT variable, stratum, median_sample, correlation
FROM public.pdr_bias_report('public.skewed', 'twice(id)', 'id > 1', 'grp > 9', '{id, id > 10000}');
RESET search_path;
SET client_min_messages = warning;
DROP SCHEMA hostile CASCADE;

\pset tuples_only on
\pset format unaligned
SELECT error_of('SELECT * FROM pdr_bias_report(' || arguments || ')')
FROM unnest(ARRAY[$$NULL, 'x', 'true'$$, $$'skewed', NULL, 'true'$$, $$'skewed', 'x', 'grp'$$,
                  $$'skewed', 'x::text', 'true'$$, $$'skewed', 'x', 'true', 'missing'$$,
                  $$'skewed', 'x', 'true', confounders => '{now()}'$$,
                  $$'skewed', 'x', 'true', confounders => '{NULL}'$$,
                  $$'skewed', 'x', 'true', fraction => 2$$]) arguments;
CREATE ROLE regress_pdr_stranger;
SET ROLE regress_pdr_stranger;
SELECT error_of($$SELECT * FROM pdr_bias_report('skewed', 'x', 'true')$$);
RESET ROLE;
DROP ROLE regress_pdr_stranger;
