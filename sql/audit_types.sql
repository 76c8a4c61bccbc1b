\pset format unaligned
\pset null '(null)'
SET DateStyle = 'ISO, MDY';
SET IntervalStyle = 'postgres';
SET TimeZone = 'UTC';
SET lc_monetary = 'C';
CREATE TYPE audit_mood AS ENUM ('calm', 'keen', 'lost');
CREATE DOMAIN audit_day AS date CHECK (VALUE > '1000-01-01');
CREATE DOMAIN audit_price AS numeric(8, 2);
CREATE TEMP TABLE kinds (
  id int PRIMARY KEY, small int2, whole int4, big int8, single real, double float8, exact numeric,
  price audit_price, cash money, day audit_day, moment timestamp, zoned timestamptz, clock time,
  zoned_clock timetz, span interval, ok boolean, mood audit_mood, word varchar(20), padded char(8),
  written text, token uuid, list int[]);
CREATE FUNCTION pg_temp.u(id int, draw int) RETURNS float8 LANGUAGE sql
  RETURN uniform(id || ' ' || draw) + uniform(draw || '-' || id);
INSERT INTO kinds
SELECT id, 100 + 20 * pg_temp.u(id, 1), 1000 + 200 * pg_temp.u(id, 2), 1e6 + 1e5 * pg_temp.u(id, 3),
       round((5 + pg_temp.u(id, 4))::numeric, 2), round((5 + pg_temp.u(id, 5))::numeric, 2),
       round((5 + pg_temp.u(id, 6))::numeric, 3), 50 + 9 * pg_temp.u(id, 7),
       (50 + 9 * pg_temp.u(id, 8))::numeric::money, date '2020-01-01' + (300 * pg_temp.u(id, 9))::int,
       timestamp '2020-01-01' + (1e6 * pg_temp.u(id, 10))::int * interval '1 s',
       timestamptz '2020-01-01' + (1e6 * pg_temp.u(id, 11))::int * interval '1 s',
       time '12:00' + (900 * pg_temp.u(id, 12))::int * interval '1 s',
       timetz '12:00+02' + (900 * pg_temp.u(id, 13))::int * interval '1 s',
       (3600 + 900 * pg_temp.u(id, 14))::int * interval '1 s', pg_temp.u(id, 15) > 1,
       CASE WHEN pg_temp.u(id, 16) > 1 THEN 'calm' ELSE 'keen' END::audit_mood,
       CASE WHEN pg_temp.u(id, 17) > 1 THEN 'granite' ELSE 'basalt' END,
       CASE WHEN pg_temp.u(id, 18) > 1 THEN 'north' ELSE 'south' END,
       round((5 + pg_temp.u(id, 19))::numeric, 2), md5(id::text)::uuid, ARRAY[id]
FROM generate_series(1, 4000) id;
SELECT column_name, type, skipped FROM pdr_audit_columns(pdr_audit_fit('kinds'));

-- Every value is shown as its type prints it, including those that a double would round.
UPDATE kinds SET
  small = -32768, whole = 2147483647, big = 9223372036854775807, single = 1e6, double = '-Infinity',
  exact = 12345678901234567890.1234500, price = 999999.90, cash = '92233720368547758.07',
  day = '5874897-12-31', moment = '294276-12-31 23:59:59.999999', zoned = '4713-01-01 00:00+00 BC',
  clock = '24:00', zoned_clock = '00:00:00.000001-15:59', span = '-178000000 years 3 days'
WHERE id = 1;
UPDATE kinds SET day = 'infinity', moment = '-infinity', exact = 'NaN' WHERE id = 2;
SELECT key, column_name, value FROM pdr_audit('kinds', top => 1e6::bigint) WHERE key = '1' ORDER BY 2;
SELECT column_name, value, kind FROM pdr_audit('kinds') WHERE key = '2' ORDER BY 1;
SELECT count(*) AS cells, count(*) FILTER (WHERE value <> cell.text) AS misprinted
FROM pdr_audit('kinds', columns => '{small, whole, big, single, double, exact, price, cash, day, ok, mood}',
               top => 1e6::bigint) f
JOIN kinds k ON id = key::int AND id > 1, LATERAL (SELECT to_jsonb(k) ->> column_name AS text) cell;
DELETE FROM kinds WHERE id <= 2;

-- So are suggestions.
UPDATE kinds SET whole = 120000 WHERE id = 3;
UPDATE kinds SET single = 613 WHERE id = 4;
UPDATE kinds SET price = 5910 WHERE id = 5;
UPDATE kinds SET cash = '5910' WHERE id = 6;
UPDATE kinds SET day = '1920-10-27' WHERE id = 7;
UPDATE kinds SET word = 'Granite' WHERE id = 8;
UPDATE kinds SET padded = 'NORTH' WHERE id = 9;
UPDATE kinds SET written = '6,1O' WHERE id = 10;
UPDATE kinds SET word = NULL WHERE id = 11;
SELECT key, column_name, value, kind, suggestion FROM pdr_audit('kinds', top => 30)
WHERE key::int <= 10 ORDER BY key::int;

-- Limits and placeholders are in the column's own terms.
CREATE FUNCTION pg_temp.rows_where(test text, OUT n bigint) LANGUAGE plpgsql
  AS $$ BEGIN EXECUTE 'SELECT count(*) FROM kinds WHERE ' || test INTO n; END $$;
SELECT name, setting, (SELECT count(*) FROM pdr_audit('kinds', columns => ARRAY[name],
         settings => jsonb_build_object(name, setting::jsonb)) WHERE kind = wanted)
       = nullif(pg_temp.rows_where(test), 0) AS found
FROM (VALUES
  ('day', '{"upper_limit": "2021-07-01"}', 'invalid', $$day > '2021-07-01'$$),
  ('day', '{"missing": "1920-10-27"}', 'placeholder', 'id = 7'),
  ('zoned', '{"lower_limit": "2020-01-02 00:00+05"}', 'invalid', $$zoned < '2020-01-02 00:00+05'$$),
  ('clock', '{"upper_limit": "12:28"}', 'invalid', $$clock > '12:28'$$),
  ('span', '{"upper_limit": "88 minutes"}', 'invalid', $$span > '88 minutes'$$),
  ('cash', '{"upper_limit": "$67.50", "lower_limit": 51}', 'invalid', $$cash NOT BETWEEN '51' AND '67.5'$$),
  ('single', '{"upper_limit": 6.9}', 'invalid', $$single > '6.9'$$),
  ('written', '{"upper_limit": 6.9}', 'invalid', $$CASE WHEN id = 10 THEN true ELSE written::float8 > 6.9 END$$),
  ('word', '{"missing": ["Granite"]}', 'placeholder', 'id = 8')) settings (name, setting, wanted, test);
SELECT error_of(format($$SELECT pdr_audit('kinds', settings => %L)$$, settings))
FROM unnest(ARRAY['{"day": {"upper_limit": 2020}}', '{"day": {"missing": ["soon"]}}',
                  '{"mood": {"lower_limit": "calm"}}']) settings;

-- A long text is judged by its start and its length.
SELECT key, length(value), right(value, 20) FROM pdr_audit('kinds', top => 1e6::bigint,
  columns => $${"CASE WHEN id = 3 THEN repeat('é€', 100000) ELSE padded END"}$$) WHERE key = '3';

-- A numeric is read as the cast reads it.
SELECT count(*) FILTER (WHERE pdr_fit <> as_double) AS misread FROM (
  SELECT pdr_fit(x), pdr_fit(x::float8) AS as_double
  FROM generate_series(1, 22) digits, generate_series(-30, 14) power, generate_series(1, 8) draw,
       LATERAL (SELECT (left(translate(md5(concat(digits, power, draw)), 'abcdef', '000099'), digits)
                        || 'e' || power - digits)::numeric * (draw % 2 * 2 - 1)) n (x)
  GROUP BY digits, power) fits;

-- The profile covers them all.
UPDATE kinds SET exact = 1e400, day = 'infinity' WHERE id = 3;
UPDATE kinds SET big = 1000000000000000000 + id;
SELECT column_name, sparkline IS NOT NULL AS drawn, n, n_null, n_invalid, n_distinct, max
FROM pdr_profile('kinds');
DROP TABLE kinds;
DROP TYPE audit_mood, audit_day, audit_price;
RESET ALL;
