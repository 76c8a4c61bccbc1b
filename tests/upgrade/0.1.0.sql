-- A user's database, as release 0.1.0 makes it. Only SQL of that release belongs here.
CREATE SCHEMA app;

-- Models that are too small to carry cut-offs, and models that carry them. Each law has two equal
-- gross errors.
CREATE TABLE app.draws AS
SELECT law, n, CASE WHEN id <= 2 THEN gross ELSE x END AS x, zoo.uniform(id, 99) AS y
FROM zoo.laws, unnest('{100,2000}'::int[]) n, zoo.draw(law, n);
CREATE TABLE app.models AS
SELECT law, n, pdr_fit(x) AS model, pdr_fit(point(x, y)) AS model2d,
       pdr_options(adjust => 2) AS options, mpr_interval(x, 0.95) AS usual
FROM app.draws GROUP BY law, n;

CREATE TABLE app.entries AS
SELECT id, CASE id % 2 WHEN 0 THEN 'a' ELSE 'b' END AS site,
       round(CASE id WHEN 1 THEN 5000 WHEN 2 THEN 0.5 ELSE x END::numeric, 2) AS x, id % 7 AS y
FROM zoo.draw('normal', 1000);
SELECT pdr_watch('grouped', 'app.entries', 'id', 'x', 'site', options => 'lower_limit=0'),
       pdr_watch('given', 'app.entries', 'id', 'x', given => 'y');
CALL pdr_refresh();
SELECT pdr_review('grouped', '1', 'error', 'a slip'), pdr_review('grouped', '2', 'genuine'),
       pdr_guard('grouped', 'reject'), pdr_guard('given', 'record');
INSERT INTO app.entries VALUES (1001, 'a', 78, 3);

CREATE VIEW app.report AS SELECT * FROM pdr_report('app.entries', 'id', 'x', 'site');
CREATE VIEW app.options AS
SELECT pdr_options(), pdr_options(0.5) AS by_place, pdr_options(period => 24, bandwidth_y => 2) AS by_name;
CREATE VIEW app.findings AS SELECT * FROM pdr_findings;
CREATE VIEW app.profile AS SELECT * FROM pdr_profile('app.entries');
CREATE VIEW app.ranksum AS SELECT pdr_ranksum(x, site = 'a') AS test FROM app.entries;
CREATE VIEW app.ranksum_fields AS SELECT (pdr_ranksum(x, site = 'a')).*, pdr_spearman(x, y) FROM app.entries;
CREATE MATERIALIZED VIEW app.ranksum_stored AS SELECT * FROM app.ranksum;
CREATE TABLE app.ranksum_typed OF pdr_ranksum_result;
INSERT INTO app.ranksum_typed SELECT (test).* FROM app.ranksum;
CREATE VIEW app.ranksum_unnested AS SELECT fields.* FROM app.ranksum_stored, unnest(ARRAY[test]) fields;
CREATE VIEW app.bias AS
SELECT * FROM pdr_bias_report('app.entries', 'x', 'id < 300', 'site', '{y}');
CREATE VIEW app.windows AS
SELECT pdr_density(x) OVER w, pdr_rank(x) OVER w, pdr_flag(x) OVER w, pdr_flag(id) OVER w AS id_flag,
       pdr_flag(point(x, y)) OVER w AS point_flag, pdr_rank_given(x, y) OVER w,
       pdr_flag_given(x, y) OVER w, pdr_category_flag(y::text) OVER w,
       pdr_match(x, (SELECT pdr_fit(x) FROM app.entries), 10) OVER w
FROM app.entries WINDOW w AS (PARTITION BY site);
CREATE VIEW app.aggregates AS
SELECT mpr_interval(x), pdr_fit(x, y), pdr_rank(50) WITHIN GROUP (ORDER BY x), mpr_categories(site)
FROM app.entries;
CREATE VIEW app.summaries AS SELECT s.*, model = model AS same FROM app.models, pdr_summary(model) s;
CREATE VIEW app.merged AS
SELECT pdr_merge(model), pdr_merge(model2d) AS merged2d FROM app.models WHERE n = 100;

CREATE SCHEMA before;
CREATE TABLE before.views AS
SELECT relname::text AS name,
       ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum) AS columns
FROM pg_class c WHERE relnamespace = 'app'::regnamespace AND relkind IN ('v', 'm');
CREATE TABLE before.pdr_watches AS
SELECT name, owner, source, key, value, group_by, given, level, options, missing, guard FROM pdr_watches;
CREATE TABLE before.pdr_findings AS SELECT * FROM pdr_findings;
CREATE TABLE before.pdr_reviews AS
SELECT watch, owner, key, value, verdict, note, reviewed_by, reviewed_at FROM pdr_reviews;
CREATE TABLE before.pdr_runs AS SELECT watch, started_at, n_rows, n_findings, new_keys FROM pdr_runs;
