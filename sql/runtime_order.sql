-- All three types sort, hash and index. Rows k and k + 6 are equal, and some are stored out of line.
CREATE TEMP TABLE things AS
SELECT k, pdr_options(adjust => 1 + k % 6) AS options, pdr_fit(x) AS model, pdr_fit(point(x, i % 3)) AS model2d
FROM generate_series(0, 11) k, generate_series(1, 5 + 3 * ((k % 6) ^ 4)::int) i,
     uniform(i::text) x GROUP BY k;
SELECT opcname, amname, amvalidate(c.oid) FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod
WHERE opcname LIKE 'pdr%' ORDER BY 1, 2;

\set joined 'SELECT count(*) FROM things a JOIN things b USING (options, model, model2d)'
\set grouped 'SELECT count(*) FROM (SELECT FROM things GROUP BY options, model, model2d) s'
SET enable_nestloop = off; SET enable_sort = off;
SELECT plan_has(:'joined', 'Hash Join') AND plan_has(:'grouped', 'Hashed') AS hashed,
       (:joined) AS pairs, (:grouped) AS groups;
RESET enable_sort; SET enable_hashjoin = off; SET enable_hashagg = off;
SELECT plan_has(:'joined', 'Merge Join') AND plan_has(:'grouped', 'Sort') AS sorted,
       (:joined) AS pairs, (:grouped) AS groups;
RESET ALL;

-- The operators agree with the sort.
SELECT bool_and(ARRAY[a.model < b.model, a.model <= b.model, a.model = b.model, a.model >= b.model, a.model > b.model]
                = ARRAY[a.r < b.r, a.r <= b.r, a.r = b.r, a.r >= b.r, a.r > b.r]) AS agree
FROM (SELECT model, rank() OVER (ORDER BY model) AS r FROM things) a,
     (SELECT model, rank() OVER (ORDER BY model) AS r FROM things) b;

CREATE INDEX ON things (options);
CREATE INDEX ON things USING hash (model);
CREATE INDEX ON things USING hash (model2d);
SET enable_seqscan = off;
SELECT format('SELECT plan_has(%L, %L) AS uses_index, ARRAY(%s) AS found', query, 'things_' || c || '_idx', query)
FROM unnest('{options,model,model2d}'::text[]) c,
     format('SELECT k FROM things WHERE %1$s = (SELECT %1$s FROM things WHERE k = 5) ORDER BY k', c) query \gexec
RESET ALL;
