-- Watches as release 0.1.0 dumped them. Every later release must restore them.
-- Add to these rows, and never change them.
CREATE TABLE kept AS SELECT i AS id, i % 2 AS g, CASE i WHEN 1 THEN 0.12 WHEN 2 THEN 'NaN' ELSE 10 + i % 5 END::float8 AS x, i % 7 AS y
FROM generate_series(1, 60) i;
GRANT SELECT ON kept TO pg_monitor;
COPY pdr_backup (watch, kind, content) FROM STDIN;
plain	watches	{"id":1,"name":"plain","owner":"pg_monitor","source":"public.kept","key":"id","value":"x","group_by":"nullif(g, 0)","given":null,"level":0.02,"options":"lower_limit=0","missing":[999],"guard":"record","show_figures":false,"refreshed_at":"2027-01-03T15:00:54.599576+00:00","search_path":"public, pg_temp","source_name":"public.kept"}
given	watches	{"id":2,"name":"given","owner":"pg_monitor","source":"public.kept","key":"id","value":"x","group_by":null,"given":"y","level":0.03,"options":null,"missing":null,"guard":"off","show_figures":false,"refreshed_at":"2027-01-03T15:00:54.608762+00:00","search_path":"public, pg_temp","source_name":"public.kept"}
plain	models	{"id":1,"watch_id":1,"whole":false,"grp":"1","n":30,"model":"UERSAW6iryWtyNays5wKdzuP8McADWxvd2VyX2xpbWl0PTAABgOLgICAgICAgIABAgAA2wNjAGMAYwBjAAEABQQFBQU=","model2d":null}
plain	models	{"id":2,"watch_id":1,"whole":false,"grp":null,"n":29,"model":"UERSAZvTjssVoMkhv8aWB90jyDIADWxvd2VyX2xpbWl0PTABBQGJgICAgICAgIABAAEFBQQFBQ==","model2d":null}
plain	models	{"id":3,"watch_id":1,"whole":true,"grp":null,"n":60,"model":"UERSAe4K17Vx4P98CcX/d3M9LCAADWxvd2VyX2xpbWl0PTABBgOLgICAgICAgIABAgAA2wNjAGMAYwBjAAEACwoKCws=","model2d":null}
given	models	{"id":4,"watch_id":2,"whole":true,"grp":null,"n":60,"model":null,"model2d":"UEQyAYwhJIfkhL6mQyozAwXyJM0AATdQRFIBrSeKitOnEL5tAhDTOpdvBQAAAAYDi4CAgICAgICAAQIAANsDYwBjAGMAYwABAAYGBgYGK1BEUgETGNGMCGBsnNAE8picSUdBAAAABwH//////////38AAQQFBAQEBAQBAQABAgMEBQYAAQIDBAUGAAECAwQFBgABAgMEBQYAAQIDBAUGAQAAAQABAQEBAQABAAEAAQEBAAEAAQAAAQEBAQABAQABAQEBAA=="}
plain	intake	{"id":1,"watch_id":1,"key":"61","grp":"1","value":500,"reason":"far above the bulk","side":"high","rank":0.016666666666666666,"mpr50":"{[11,13]}","mpr95":"{[10,14]}","suggestion":null,"distance":35.714285714285715,"given":null,"found_at":"2027-01-03T15:00:54.617296+00:00","priority":null,"same_value":null,"resolved_at":null,"reopened":false}
plain	findings	{"watch_id":1,"key":"1","grp":"1","value":0.12,"reason":"far below the bulk","side":"low","rank":0.016666666666666666,"mpr50":"{[11,13]}","mpr95":"{[10,14]}","suggestion":12,"distance":83.33333333333334,"given":null,"found_at":"2027-01-03T15:00:54.599576+00:00","priority":2,"same_value":1,"resolved_at":null,"reopened":false}
plain	findings	{"watch_id":1,"key":"2","grp":null,"value":"NaN","reason":"not a finite number","side":null,"rank":0,"mpr50":"{[11,13]}","mpr95":"{[10,14]}","suggestion":null,"distance":null,"given":null,"found_at":"2027-01-03T15:00:54.599576+00:00","priority":1,"same_value":1,"resolved_at":null,"reopened":false}
given	findings	{"watch_id":2,"key":"1","grp":null,"value":0.12,"reason":"far below the bulk","side":"low","rank":0.018413849724336174,"mpr50":"{[11,13]}","mpr95":"{[10,14]}","suggestion":12,"distance":83.33333333333334,"given":1,"found_at":"2027-01-03T15:00:54.608762+00:00","priority":2,"same_value":1,"resolved_at":null,"reopened":false}
given	findings	{"watch_id":2,"key":"2","grp":null,"value":"NaN","reason":"not a finite number","side":null,"rank":0,"mpr50":"{[11,13]}","mpr95":"{[10,14]}","suggestion":null,"distance":null,"given":2,"found_at":"2027-01-03T15:00:54.608762+00:00","priority":1,"same_value":1,"resolved_at":null,"reopened":false}
given	findings	{"watch_id":2,"key":"34","grp":null,"value":14,"reason":"at the edge of the bulk","side":"high","rank":0.025341269374236555,"mpr50":"{[11,13]}","mpr95":"{[10,14]}","suggestion":null,"distance":1,"given":6,"found_at":"2027-01-03T15:00:54.608762+00:00","priority":3,"same_value":12,"resolved_at":null,"reopened":false}
plain	reviews	{"id":1,"watch":"plain","owner":"pg_monitor","key":"1","value":0.12,"verdict":"error","note":"a slip","reviewed_by":"postgres","login":"postgres","reviewed_at":"2027-01-03T15:00:54.612693+00:00"}
given	reviews	{"id":2,"watch":"given","owner":"pg_monitor","key":"2","value":"NaN","verdict":"genuine","note":null,"reviewed_by":"postgres","login":"postgres","reviewed_at":"2027-01-03T15:00:54.61362+00:00"}
plain	runs	{"id":1,"watch":"plain","owner":"pg_monitor","started_at":"2027-01-03T15:00:54.598999+00:00","duration":"PT0.009227S","run_by":"postgres","n_rows":60,"n_findings":2,"n_new":2,"n_resolved":0,"new_keys":["2","1"],"resolved_keys":[],"error":null}
given	runs	{"id":2,"watch":"given","owner":"pg_monitor","started_at":"2027-01-03T15:00:54.608525+00:00","duration":"PT0.002061S","run_by":"postgres","n_rows":60,"n_findings":3,"n_new":3,"n_resolved":0,"new_keys":["2","1","34"],"resolved_keys":[],"error":null}
\.
\pset format unaligned
SELECT name, owner, source, key, value, group_by, given, level, options, missing, guard FROM pdr_watches ORDER BY name;
SELECT watch, key, value, status, note, reviewed_by FROM pdr_findings ORDER BY watch, key;
SELECT (pdr_check('plain', 1200, '1')).message, (pdr_check('given', 12, given => 3)).flag;
CALL pdr_refresh();
SELECT watch, n_rows, new_keys, resolved_keys, error FROM pdr_runs ORDER BY id;

SELECT count(pdr_unwatch(name)::text) FROM pdr_watches;
TRUNCATE pdr_reviews, pdr_runs;
DROP TABLE kept;
