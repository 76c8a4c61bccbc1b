\pset format unaligned
\pset null '(null)'
SET DateStyle = 'SQL, DMY';
SET TimeZone = 'Asia/Tokyo';
CREATE SCHEMA audit;
CREATE TYPE audit.state AS ENUM ('open', 'shut');
CREATE DOMAIN audit.positive AS numeric CHECK (VALUE > 0);
CREATE TABLE audit.visits AS
SELECT id, CASE WHEN id % 3 = 0 THEN 'open' ELSE 'shut' END::audit.state AS state,
       round((20 + 5 * uniform(id || 'a'))::numeric, 2)::audit.positive AS fee,
       timestamptz '01/02/2020 09:00' + id % 200 * interval '1 day' + id % 170 * interval '1 min' AS at
FROM generate_series(1, 3000) id;
UPDATE audit.visits SET fee = 2250 WHERE id = 1;
UPDATE audit.visits SET at = '02/02/2020 23:00' WHERE id = 2;
UPDATE audit.visits SET at = '31/01/2020 10:00' WHERE id = 3;
ALTER TABLE audit.visits ADD PRIMARY KEY (id);
SET search_path = audit, public;
\set arguments '''visits'', columns => ARRAY[''state'', ''fee'', ''extract(hour FROM at)''], '
\set arguments :arguments 'rules => ARRAY[$$at >= ''01/02/2020'' OR state = ''shut''::state$$, ''at < now()'']'
CREATE TABLE models AS SELECT pdr_audit_fit(:arguments) AS model;
CREATE TABLE found AS SELECT * FROM pdr_audit(:arguments);
CREATE VIEW by_row AS SELECT f.* FROM visits v, pdr_audit_row((SELECT model FROM models), v) f;
CREATE VIEW differences AS
SELECT count(*) AS differences FROM found a FULL JOIN by_row b USING (key, column_name)
WHERE to_jsonb(a) - 'priority' IS DISTINCT FROM to_jsonb(b) - 'priority';
SELECT key, column_name, kind = 'rule' AS by_rule FROM found ORDER BY key;
TABLE differences;

-- A model means the same under other settings, and leaves them as they were.
SET DateStyle = 'ISO, MDY';
SET TimeZone = 'America/Lima';
SET search_path = public;
SELECT key, column_name, value FROM audit.by_row ORDER BY key;
SELECT current_setting('TimeZone'), current_setting('DateStyle'), current_setting('search_path');

-- Its text reads back, and damage is refused.
SELECT model::text::pdr_table_model = model AS same, pdr_table_model_send(model) = model::bytea AS sent,
       (SELECT count(DISTINCT model) FROM audit.models, generate_series(1, 2)) AS kinds
FROM audit.models;
SELECT error_of(format('SELECT %L::pdr_table_model', damaged))
FROM audit.models, unnest(ARRAY['', left(model::text, 400), overlay(model::text PLACING 'Ag' FROM 5),
                                (SELECT pdr_fit(1)::text)]) damaged;

-- Columns are matched by name, and a like type will do. The key may be absent.
SELECT priority, key, column_name, value, suggestion
FROM audit.models, (SELECT timestamptz '2999-01-01 00:00+00' AS at, 2250 AS fee, 'open'::audit.state AS state, 1 AS more) r,
     pdr_audit_row(model, r)
WHERE column_name IN ('at', 'fee');
SELECT columns, error_of(format('SELECT pdr_audit_row(model, r) FROM audit.models, (SELECT %s FROM audit.visits) r', columns))
FROM unnest(ARRAY['state, at', 'state, fee', 'state, fee::text, at', '1 AS state, fee, at']) columns;
SELECT count(*) FROM audit.models, pdr_audit_row(model, NULL::audit.visits);

-- Several models in turn.
SELECT n, count(*) FROM audit.visits v,
  (SELECT n, pdr_audit_fit('audit.visits', columns => '{}', rules => ARRAY['id > ' || n]) AS model
   FROM generate_series(1, 300) n OFFSET 0) m, pdr_audit_row(model, v)
WHERE id <= 3 GROUP BY n ORDER BY n LIMIT 4;

-- What a model may hold. An audit itself runs whatever its caller may.
CREATE FUNCTION audit.twice(numeric) RETURNS numeric LANGUAGE sql IMMUTABLE RETURN 2 * $1;
SELECT rule, split_part(error_of(format($$SELECT pdr_audit_fit('audit.visits', rules => ARRAY[%L])$$, rule)),
                        ' | A model', 1) AS fit,
       error_of(format($$SELECT pdr_audit('audit.visits', rules => ARRAY[%L])$$, rule)) AS audit
FROM unnest(ARRAY[
  $$state IN ('open', 'shut') AND state::text ~ '^[a-z]+$' AND id || '' <> ''$$,
  'at::date <= current_date AND coalesce(fee, 1) BETWEEN 0 AND 1e4 AND (id, fee) > (0, 0)',
  $$CASE id % 2 WHEN 0 THEN greatest(fee, 1) > 0 ELSE to_char(at, 'YYYY') LIKE '2%' END$$,
  'audit.twice(fee) > 0', 'id::audit.positive > 0', 'id IN (SELECT id FROM audit.visits)',
  $$state || '' <> ''$$, 'random() < 2', $$current_setting('port') <> ''$$, $$current_user <> ''$$, 'visits IS NOT NULL',
  $$ctid <> '(0,0)'$$, 'lag(id) OVER (ORDER BY id) < id']) rule;

SET client_min_messages = warning;
DROP SCHEMA audit CASCADE;
RESET ALL;
