\pset format unaligned
\pset tuples_only
\set VERBOSITY terse
-- Synthetic B factors that rise with the resolution. Row 1 has an ordinary one at the wrong resolution.
CREATE TABLE crystals AS
SELECT id, id % 2 AS lab, resolution, round((resolution * (6 + 4 * uniform(id || 'a') + 4 * uniform(id || 'b')))::numeric, 1)::float8 AS b
FROM generate_series(1, 3000) id, LATERAL (SELECT round((1 + 3 * uniform(id || 'r'))::numeric, 2)::float8) r (resolution);
UPDATE crystals SET resolution = r, b = x
FROM (VALUES (1, 1.2, 36), (2, 3, 0.3), (3, 'NaN'::float8, 20), (4, NULL, 20), (5, 50, 500), (6, 60, 25), (7, 2, 999)) v (i, r, x)
WHERE id = i;

SELECT count(*) FROM pdr_report('crystals', 'id', 'b') WHERE key = '1';
SELECT priority, key, value, given, reason, mpr95, suggestion
FROM pdr_report('crystals', 'id', 'b', missing => '{999}', given => 'resolution') WHERE priority <= 6;

-- The ranks and ranges are those of the conditional functions.
WITH m AS (SELECT lab, pdr_fit(point(b, resolution)) AS model FROM crystals GROUP BY lab),
     w AS (SELECT id, lab, pdr_flag_given(b, resolution) OVER g AS flag, pdr_rank_given(b, resolution) OVER g AS rank
           FROM crystals WHERE id NOT IN (4) WINDOW g AS (PARTITION BY lab))
SELECT count(*) > 20, count(*) = count(*) FILTER (
  WHERE (r.rank, mpr50, mpr95) = (w.rank, mpr_interval_given(model, given), mpr_interval_given(model, given, 0.95)))
FROM pdr_report('crystals', 'id', 'b', 'lab', given => 'resolution') r FULL JOIN w ON key = id::text JOIN m USING (lab)
WHERE id > 7 AND (flag OR key IS NOT NULL);

SELECT pdr_watch('b', 'crystals', 'id', 'b', missing => '{999}', given => 'resolution');
CALL pdr_refresh('b');
SELECT value, given, status FROM pdr_findings WHERE key = '1';
SELECT r, flag, far, message FROM unnest('{1.5,3.5,90,NaN,NULL}'::float8[]) r, pdr_check('b', 35, given => r);

SELECT pdr_guard('b', 'reject');
INSERT INTO crystals VALUES (3001, 0, 3.5, 35), (3002, 0, NULL, 35), (3003, 0, 90, 900);
INSERT INTO crystals VALUES (3004, 0, 1.5, 22);
INSERT INTO crystals VALUES (3005, 0, 1.5, 80);
UPDATE crystals SET resolution = 2.4 WHERE id = 3001;
UPDATE crystals SET lab = 7 WHERE id = 1;
SELECT error_of($$SELECT pdr_watch('knn', 'crystals', 'id', 'b', options => pdr_options(adaptive => 'knn'), given => 'resolution')$$);
SELECT pdr_unwatch('b');
TRUNCATE pdr_runs;
DROP TABLE crystals;
