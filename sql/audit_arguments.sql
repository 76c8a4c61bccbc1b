\pset format unaligned
\pset null '(null)'
CREATE TEMP TABLE parts AS
SELECT id, 'site ' || id % 3 AS site, round((50 + 10 * uniform(id || 'a'))::numeric, 1)::float8 AS low,
       round((70 + 10 * uniform(id || 'b'))::numeric, 1)::float8 AS "High, ""mm""", '{}'::jsonb AS extra
FROM generate_series(1, 3000) id;
UPDATE parts SET low = 5500 WHERE id = 7;
UPDATE parts SET "High, ""mm""" = 'NaN' WHERE id = 8;
UPDATE parts SET low = NULL WHERE id % 10 = 0;

-- Without a primary key, a row is named by its address.
SELECT priority, id, column_name, value, likely_error, kind, suggestion
FROM pdr_audit('parts', exclude => '{id}') JOIN parts ON key = ctid::text ORDER BY priority;
ALTER TABLE parts ADD PRIMARY KEY (id);
SELECT priority, key, column_name, strpos(message, value) > 0 AS told FROM pdr_audit('parts');

-- Other keys.
SELECT key FROM pdr_audit('parts', key => '(site, id)');
SELECT key FROM pdr_audit('parts', key => $$'#' || id$$, columns => '{low}');
CREATE TEMP TABLE paired (LIKE parts, PRIMARY KEY (site, id));
INSERT INTO paired SELECT * FROM parts;
SELECT key FROM pdr_audit('paired');
CREATE TEMP VIEW shown AS SELECT id, site, low, extra FROM parts;
SELECT key FROM pdr_audit('shown', columns => '{low}');
CREATE TEMP TABLE split (LIKE parts) PARTITION BY RANGE (id);
CREATE TEMP TABLE split_1 PARTITION OF split FOR VALUES FROM (0) TO (8);
CREATE TEMP TABLE split_2 PARTITION OF split DEFAULT;
INSERT INTO split SELECT * FROM parts ORDER BY id;
SELECT key FROM pdr_audit('split', exclude => '{id}');
-- A child may repeat its parent's primary key.
CREATE TEMP TABLE child () INHERITS (paired);
INSERT INTO child SELECT * FROM parts WHERE id = 7;
SELECT split_part(key, ',', 1) AS relation FROM pdr_audit('paired', columns => '{low}') ORDER BY 1;
SELECT error_of(format($$SELECT pdr_audit('parts', key => %L)$$, key)) ~ pattern AS refused
FROM (VALUES ('id / 2', '^23505 \| key "id / 2" is "\d+" in more than one row'),
             ('nullif(id, 5)', '^23502 \| key "nullif\(id, 5\)" is NULL')) keys (key, pattern);

-- Columns, expressions and exclusions.
SELECT key, column_name, value FROM pdr_audit('parts', columns => '{LOW, low, low * 2 -- doubled}',
                                              exclude => '{low}');
SELECT key, column_name FROM pdr_audit('parts', exclude => ARRAY['High, "mm"']);
SELECT column_name, type, read_as IS NOT NULL AS is_read, skipped
FROM pdr_audit_columns(pdr_audit_fit('parts', exclude => '{site}'));
SELECT count(*) FROM pdr_audit('parts', columns => '{}');

-- Rules. NULL breaks none, and a cell has one finding however much is wrong with it.
SELECT key, column_name, value, score, likely_error, kind, suggestion, because,
       split_part(message, ', but', 1) AS message
FROM pdr_audit('parts', columns => ARRAY['low', 'High, "mm"'],
               rules => ARRAY['"High, ""mm""" > low', 'low < 100', 'id <> 8', 'id <> 8 AND true'])
WHERE kind = 'rule' ORDER BY key;
SELECT key, column_name, kind FROM pdr_audit('parts', rules => '{id <> 8}') ORDER BY 1, 2;
SELECT key, column_name, value, message
FROM pdr_audit('parts', columns => '{site, low}', rules => '{low IS NOT NULL OR id > 10}')
WHERE kind = 'rule' AND key = '10' AND column_name = 'low';
SELECT count(*), count(key) AS keys, count(column_name) AS columns, min(message)
FROM pdr_audit('parts', columns => '{}', rules => '{false}');

-- Settings.
SELECT column_name, kind, count(*) = (SELECT count(*) FROM parts WHERE low > 59.5) AS all_of_them
FROM pdr_audit('parts', settings => '{"low": {"upper_limit": 59.5, "scale": "log"}}')
WHERE column_name = 'low' GROUP BY 1, 2;
SELECT key, kind FROM pdr_audit('parts', settings => '{"low": {"missing": [5500, null]}}');

-- top gives the first rows of one total order.
SELECT count(*), count(*) FILTER (WHERE likely_error) AS likely, max(priority)
FROM pdr_audit('parts', top => 50);
SELECT top, ARRAY(SELECT f FROM pdr_audit('parts', top => top) f)
            = ARRAY(SELECT f FROM pdr_audit('parts', top => 1e9::bigint) f LIMIT top) AS cells,
       ARRAY(SELECT f::text FROM pdr_audit_rows('parts', top => top) f)
       = ARRAY(SELECT f::text FROM pdr_audit_rows('parts') f LIMIT top) AS rows
FROM unnest('{0,1,70,5000}'::int[]) top;

-- One row for each of the source's.
SELECT count(*), count(DISTINCT key) AS keys, count(DISTINCT priority) AS priorities
FROM pdr_audit_rows('parts');
SELECT priority, key, columns, likely_error, message IS NOT NULL AS told
FROM pdr_audit_rows('parts', rules => '{id <> 7}') WHERE likely_error;
SELECT columns, message FROM pdr_audit_rows('parts') ORDER BY priority DESC LIMIT 1;

-- A finding about a whole column has no key.
SELECT key, column_name, value FROM pdr_audit('parts', top => 5000,
  columns => '{"CASE WHEN id % 13 = 0 THEN 100 * low ELSE low END"}') WHERE key IS NULL;

-- Tables with little in them.
CREATE TEMP TABLE little (x float8, t text, d date);
CREATE FUNCTION pg_temp.counts() RETURNS text LANGUAGE sql AS $$
  SELECT concat_ws(' ', (SELECT count(*) FROM pdr_audit('little')),
    (SELECT count(*) FROM pdr_audit_rows('little')),
    (SELECT count(*) FROM pdr_audit_columns(pdr_audit_fit('little')::text::pdr_table_model))) $$;
SELECT pg_temp.counts() AS empty;
INSERT INTO little SELECT FROM generate_series(1, 100);
SELECT pg_temp.counts() AS nulls;
UPDATE little SET x = 1, t = 'a', d = '2020-01-01';
SELECT pg_temp.counts() AS constant;
DELETE FROM little WHERE ctid <> (SELECT min(ctid) FROM little);
SELECT pg_temp.counts() AS single;
ALTER TABLE little DROP x, DROP t, DROP d;
SELECT pg_temp.counts() AS no_columns;

-- Errors.
SELECT arguments, regexp_replace(error_of('SELECT pdr_audit(' || arguments || ')'), 'pg_temp(_\d+)?\.', '')
FROM unnest(ARRAY[
  'NULL', '4000000000', $$'parts', top => -1$$, $$'parts', columns => '{nope}'$$,
  $$'parts', columns => '{NULL}'$$, $$'parts', columns => '{" "}'$$,
  $$'parts', columns => '{sum(low)}'$$, $$'parts', columns => '{parts.*}'$$,
  $$'parts', columns => '{"low) FROM parts --"}'$$, $$'parts', exclude => '{low + 1}'$$,
  $$'parts', rules => '{low}'$$, $$'parts', rules => '{"1 / (id - 5) < 9"}'$$,
  $$'parts', columns => ARRAY(SELECT 'low + ' || i FROM generate_series(1, 401) i)$$]) arguments;
SELECT settings, regexp_replace(error_of(format($$SELECT pdr_audit('parts', settings => %L)$$, settings)),
                                'pg_temp(_\d+)?\.| The options are.*', '')
FROM unnest(ARRAY[
  '[]', '{"nope": {}}', '{"low": 1}', '{"extra": {}}', '{"low": {"limit": 1}}',
  '{"low": {"upper_limit": [1]}}', '{"low": {"upper_limit": "tall"}}',
  '{"low": {"lower_limit": 2, "upper_limit": 1}}', '{"low": {"missing": [[1]]}}',
  '{"site": {"upper_limit": 1}}']) settings;
SELECT left(error_of($$SELECT pdr_audit('parts_pkey')$$), 5) AS an_index;
DROP VIEW shown;
DROP TABLE parts, paired, child, split, little;
