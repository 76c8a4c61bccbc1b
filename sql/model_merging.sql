CREATE TABLE parts AS
SELECT id % 500 AS part, pdr_fit(x, pdr_options(lower_limit => 0.01)) AS model FROM skewed GROUP BY 1;
CREATE TEMP TABLE whole AS SELECT pdr_fit(x, pdr_options(lower_limit => 0.01)) AS model FROM skewed;

-- Any order and any tree give the model of all the rows, byte for byte.
SELECT (SELECT pdr_merge(model ORDER BY md5(part::text)) FROM parts) = model AS shuffled,
       (SELECT pdr_merge(m) FROM (SELECT pdr_merge(model) AS m FROM parts GROUP BY part % 7) s) = model AS tree,
       (pdr_summary(model)).n_invalid
FROM whole;

-- Under OVER, with frames that grow and that move.
SELECT bool_and(growing = (SELECT pdr_merge(model) FROM parts WHERE part <= s.part)) AS growing,
       bool_and(moving IS NOT DISTINCT FROM (SELECT pdr_fit(x, pdr_options(lower_limit => 0.01)) FROM skewed
                                             WHERE id % 500 BETWEEN s.part - 5 AND s.part - 1)) AS moving
FROM (SELECT part, pdr_merge(model) OVER (ORDER BY part) AS growing,
             pdr_merge(model) OVER (ORDER BY part RANGE BETWEEN 5 PRECEDING AND 1 PRECEDING) AS moving
      FROM parts WHERE part < 12) s;
SELECT bool_and(model = (SELECT pdr_fit(x) FROM skewed WHERE id <= s.id)) AS fit_over
FROM (SELECT id, pdr_fit(x) OVER (ORDER BY id) AS model FROM skewed WHERE id < 100) s;

-- In parallel workers.
CALL prefer_workers();
SELECT plan_has('SELECT pdr_merge(model) FROM parts', '"Partial"') AS merges_in_workers,
       plan_has('SELECT pdr_fit(x) FROM skewed', '"Partial"') AS fits_in_workers;
CREATE TEMP TABLE merged AS SELECT pdr_merge(model) AS model, pdr_merge(model) FILTER (WHERE part = 3) AS one FROM parts;
CREATE TEMP TABLE fitted AS SELECT pdr_fit(x, pdr_options(lower_limit => 0.01)) AS model FROM skewed;
RESET ALL;
SELECT merged.model = whole.model AS merged, fitted.model = whole.model AS fitted,
       one = (SELECT model FROM parts WHERE part = 3) AS one
FROM merged, fitted, whole;

-- What Citus needs to split an aggregate.
SELECT aggtranstype::regtype, aggcombinefn FROM pg_aggregate WHERE aggfnoid = 'pdr_merge(pdr_model)'::regprocedure;

SELECT error_of('SELECT pdr_merge(m) FROM (SELECT pdr_fit(1) UNION ALL SELECT model FROM whole) t (m)');
DROP TABLE parts;
