\pset format unaligned
\pset tuples_only
\set VERBOSITY terse
CREATE TABLE readings (id int PRIMARY KEY, site text, x float8);
INSERT INTO readings SELECT i, 'a', 90 + i % 10 FROM generate_series(1, 200) i;
INSERT INTO readings VALUES (201, 'a', 0.95), (202, 'a', 60), (203, 'a', 400);
CREATE VIEW state AS SELECT priority, key, value, status, note FROM pdr_findings ORDER BY key;
CREATE VIEW last_run AS SELECT n_rows, n_findings, new_keys, resolved_keys, error FROM pdr_runs ORDER BY id DESC LIMIT 1;

SELECT pdr_watch('w', 'readings', 'id', 'x', 'site', 0.02, pdr_options(lower_limit => 0), '{999}');
SELECT * FROM pdr_check('w', 5, 'a');
SELECT pdr_guard('w');
INSERT INTO readings VALUES (301, 'a', 95), (302, 'a', 96), (303, 'a', -1);
DELETE FROM readings WHERE id > 300;
SELECT pdr_guard('w', 'off');

CALL pdr_refresh('w');
TABLE state; TABLE last_run;

-- A second refresh writes no finding.
CREATE TEMP TABLE versions AS SELECT key, xmin::text AS version FROM pdr_watch_findings;
CALL pdr_refresh();
SELECT count(*) FROM (SELECT key, xmin::text FROM pdr_watch_findings EXCEPT TABLE versions) changed;
TABLE last_run;

-- Verdicts survive. A changed value reopens, and a fixed or deleted one is resolved.
SELECT pdr_review('w', '201', 'error', 'a fraction'), pdr_review('w', '202', 'genuine', 'thin ice'),
       pdr_review('w', '203', 'error');
CALL pdr_refresh();
TABLE state;
UPDATE readings SET x = CASE id WHEN 201 THEN 95 ELSE 55 END WHERE id IN (201, 202);
DELETE FROM readings WHERE id = 203;
CALL pdr_refresh();
TABLE state; TABLE last_run;

-- An error that returns is open again, and a genuine value stays genuine.
UPDATE readings SET x = CASE id WHEN 201 THEN 0.95 ELSE 60 END WHERE id IN (201, 202);
CALL pdr_refresh();
TABLE state; TABLE last_run;

-- An error is not fixed by others like it.
SELECT pdr_review('w', '201', 'error', 'again');
INSERT INTO readings SELECT i, 'a', 0.95 FROM generate_series(1000, 1200) i;
CALL pdr_refresh();
SELECT key, status, reason, same_value FROM pdr_findings WHERE key = '201';
DELETE FROM readings WHERE id >= 1000;
CALL pdr_refresh();
SELECT key, value, verdict, note, reviewed_by = current_user AS mine FROM pdr_reviews ORDER BY id;

SELECT x, grp, flag, far, suggestion, message
FROM (VALUES (94, 'a'), (85, 'a'), (0.97, 'a'), (999, 'a'), ('NaN'::real, 'a'), (NULL, 'a'), (94, 'b'), (5, NULL)) v (x, grp),
     pdr_check('w', x, grp);

-- 'warn' stops nothing. 'reject' stops what is invalid or far, but not what was there or is genuine.
SELECT pdr_guard('w');
INSERT INTO readings VALUES (301, 'a', 95), (302, 'a', 9500), (303, 'a', NULL);
SELECT pdr_guard('w', 'reject');
INSERT INTO readings VALUES (304, 'a', 85);
INSERT INTO readings VALUES (305, 'a', 0.93);
UPDATE readings SET x = 999 WHERE id = 1;
COPY readings FROM STDIN;
306	a	94
307	a	-3
\.
UPDATE readings SET x = x, id = id;
UPDATE readings SET x = 95 WHERE id = 202;
UPDATE readings SET x = 60 WHERE id = 202;
UPDATE readings SET x = 60 WHERE id = 2;
SELECT pdr_review('w', '311', 'genuine', value => 7.5);
INSERT INTO readings VALUES (311, 'a', 7.6);
INSERT INTO readings VALUES (311, 'a', 7.5);
INSERT INTO readings VALUES (308, 'new', 95), (309, 'new', 96), (310, 'new', 9000);
DELETE FROM readings WHERE id > 300;

-- 'record' shows a finding at once, and it can be reviewed before any refresh.
SELECT pdr_guard('w', 'record');
INSERT INTO readings VALUES (301, 'a', 95), (302, 'a', 7), (303, 'a', 8);
UPDATE readings SET x = 6 WHERE id IN (302, 201);
UPDATE readings SET x = 0.95 WHERE id = 201;
SELECT pdr_review('w', '302', 'error', 'at intake');
TABLE state;
UPDATE readings SET x = 93 WHERE id = 303;
CALL pdr_refresh();
TABLE state; TABLE last_run;

-- A renamed source is followed. A broken watch says why, and stops neither writes nor other watches.
ALTER TABLE readings RENAME TO "Old Readings";
CREATE TABLE doomed AS TABLE "Old Readings";
SELECT pdr_watch('a dropped one', 'doomed', 'id', 'x'), pdr_watch('by site', '"Old Readings"', 'site', 'x'),
       pdr_watch('ratio', '"Old Readings"', 'id', 'ln(x)'), pdr_guard('ratio');
DROP TABLE doomed;
CALL pdr_refresh();
SELECT watch, n_rows, error FROM (SELECT * FROM pdr_runs ORDER BY id DESC LIMIT 4) r ORDER BY id;
CALL pdr_refresh('by site');
SELECT count(error) FROM pdr_runs WHERE watch = 'by site';
INSERT INTO "Old Readings" VALUES (400, 'a', 0);
SELECT pdr_unwatch('ratio'), pdr_unwatch('by site'), pdr_unwatch('a dropped one');
ALTER TABLE "Old Readings" RENAME x TO y;
INSERT INTO "Old Readings" VALUES (401, 'a', 1);
ALTER TABLE "Old Readings" RENAME y TO x;

-- A watch is changed by making it again, which keeps its verdicts.
SELECT pdr_unwatch('w');
SELECT count(*) FROM pg_trigger WHERE tgrelid = '"Old Readings"'::regclass;
SELECT pdr_watch('w', '"Old Readings"', 'id', 'x', level => 0.03);
BEGIN; CALL pdr_refresh(); COMMIT;
TABLE state;

-- Partitions with their own layouts, a generated column, a composite key and a row that moves.
CREATE TABLE parts (day date, n int, raw int, x float8 GENERATED ALWAYS AS (raw / 10.0) STORED) PARTITION BY LIST (day);
CREATE TABLE part_1 PARTITION OF parts FOR VALUES IN ('2020-01-01');
CREATE TABLE part_2 (x float8 GENERATED ALWAYS AS (raw / 10.0) STORED, raw int, n int, day date);
ALTER TABLE parts ATTACH PARTITION part_2 FOR VALUES IN ('2020-01-02');
INSERT INTO parts (day, n, raw) SELECT '2020-01-01', i, CASE i WHEN 1 THEN 90000 ELSE 100 + i % 10 END FROM generate_series(1, 100) i;
SELECT pdr_watch('parts', 'parts', '(day, n)', 'x'), pdr_guard('parts', 'reject');
CALL pdr_refresh('parts');
SELECT key, value FROM pdr_findings WHERE watch = 'parts' AND priority = 1;
INSERT INTO parts (day, n, raw) VALUES ('2020-01-02', 1, 1);
UPDATE parts SET day = '2020-01-02' WHERE n = 1;
UPDATE parts SET day = '2020-01-02', raw = 90000 WHERE n = 2;

CREATE TEMP TABLE passing (id int, x int);
CREATE VIEW seen AS TABLE parts;
SELECT pdr_watch('seen', 'seen', 'n', 'x'), pdr_watch('nested', 'parts', 'n', '(SELECT x)');
SELECT error_of(statement) FROM (VALUES
  ($$SELECT pdr_watch('w', 'parts', 'n', 'x')$$), ($$SELECT pdr_watch('v', 'parts', 'n', 'n > 1')$$),
  ($$SELECT pdr_watch('v', 'passing', 'id', 'x')$$), ($$SELECT pdr_watch('v', 'parts', 'n', 'x', level => 'NaN')$$),
  ($$SELECT pdr_watch('', 'parts', 'n', 'x')$$), ($$SELECT pdr_watch('v', 'parts', NULL, 'x')$$),
  ($$CALL pdr_refresh('v')$$), ($$SELECT pdr_review('w', '1', 'error')$$), ($$SELECT pdr_review('w', '201', 'fine')$$),
  ($$SELECT pdr_guard('w', 'block')$$), ($$SELECT pdr_guard('seen')$$), ($$SELECT pdr_guard('nested')$$),
  ($$SELECT pdr_check('w', 1, given => 2)$$), ($$SELECT pdr_report_html('w', -1)$$)) v (statement);

SELECT count(pdr_unwatch(name)::text) FROM pdr_watches;
SELECT (SELECT count(*) FROM pdr_watch_findings), (SELECT count(*) FROM pdr_watch_models), count(*) FROM pdr_reviews;
TRUNCATE pdr_reviews, pdr_runs;
DROP VIEW state, last_run, seen;
DROP TABLE "Old Readings", parts;
