\pset format unaligned
\pset tuples_only
-- Every option gives the window's flags through a report, a watch and a check.
CREATE TABLE angles AS
SELECT id, round((100 + 30 * ln(uniform(id::text) / uniform(id || 'x')))::numeric)::float8 + 360 * (id % 9 = 0)::int AS x
FROM generate_series(1, 600) id;
CREATE TABLE settings AS SELECT o AS name, o::pdr_options AS options
FROM unnest(ARRAY['bandwidth=3', 'adjust=2', 'lower_limit=50, upper_limit=400', 'scale=log', 'period=360',
                  'selector=ucv', 'selector=amise', 'kernel=uniform', 'adaptive=knn, k=20', 'adaptive=variable',
                  'adaptive=variable_unscaled', 'discrete=true']) o;
SELECT count(pdr_watch(name, 'angles', 'id', 'x', options => options)::text) FROM settings;
CALL pdr_refresh();
SELECT name, count(*) FILTER (WHERE w.flag) AS flagged,
       bool_and(w.flag = (r.key IS NOT NULL AND r.rank <= 0.05) AND (r.key IS NULL) = (f.key IS NULL)
                AND c.flag = (r.key IS NOT NULL) AND c.rank = w.rank) AS agree
FROM settings
CROSS JOIN LATERAL (SELECT id, x, pdr_flag(x, 0.05, options) OVER () AS flag, pdr_rank(x, options) OVER () AS rank FROM angles) w
LEFT JOIN LATERAL (SELECT * FROM pdr_report('angles', 'id', 'x', options => options) OFFSET 0) r ON r.key = id::text
LEFT JOIN pdr_findings f ON (f.watch, f.key) = (name, id::text)
CROSS JOIN pdr_check(name, x) c
GROUP BY name ORDER BY name;
SELECT count(pdr_unwatch(name)::text) FROM settings;
TRUNCATE pdr_runs;
DROP TABLE angles, settings;
