\pset format unaligned
\pset tuples_only on
CREATE TABLE methods AS
SELECT row_number() OVER () AS id, name
FROM (VALUES ('X-RAY', 60), ('NMR', 17), ('EM', 17), ('', 3), ('XRAY', 2), ('x-ray', 1), (NULL, 4))
  AS counts (name, n), generate_series(1, n);

SELECT DISTINCT name, round((pdr_category_rank(name) OVER () * 198)::numeric, 2) AS rank_in_198ths,
       pdr_category_flag(name) OVER (), pdr_category_flag(name, 0.01) OVER (),
       pdr_category_flag(name, NULL) OVER ()
FROM methods ORDER BY 2, 1;

-- Ties come in together.
SELECT fraction, mpr_categories(name, fraction)
FROM methods, unnest('{0.6, 0.61, 0.94, 0.95, 1, NULL}'::float8[]) fraction GROUP BY 1 ORDER BY 1;
SELECT mpr_categories(name), mpr_categories(name::varchar, 0.6::real), mpr_categories(NULL),
       mpr_categories(name) FILTER (WHERE false)
FROM methods;
SELECT mpr_categories(name) OVER (ORDER BY n)
FROM unnest('{b, NULL, a, a, "q\"{,}", b, b}'::text[]) WITH ORDINALITY AS t (name, n);

-- Too few to judge, with one notice; and nothing to rank.
SELECT pdr_category_flag(name) OVER (PARTITION BY name), pdr_category_rank(NULL) OVER ()
FROM unnest('{a, b}'::text[]) name;

SELECT error_of(format('SELECT %s FROM methods', call)) FROM unnest(ARRAY[
  'pdr_category_flag(name, 0.5) OVER ()', 'mpr_categories(name, 0)',
  'mpr_categories(name, ''NaN'')', 'mpr_categories(name, nullif(id, 2) / 200.0)']) call;

-- Many categories, some of them compressed: the ranks are those of discrete numbers.
CREATE TABLE names AS
SELECT id, grp, round(x * 50) AS number,
       repeat(round(x * 50) || ' ', CASE WHEN round(x * 50) IN (7, 300) THEN 5000 ELSE 1 END) AS name
FROM skewed;
ANALYZE names;
SET work_mem = '64kB';
SELECT count(by_name), count(*) FILTER (WHERE by_name IS DISTINCT FROM by_number)
FROM (SELECT pdr_category_rank(name) OVER w AS by_name,
             pdr_rank(number, pdr_options(discrete => true)) OVER w AS by_number
      FROM names WINDOW w AS (PARTITION BY grp)) s;
RESET work_mem;

-- Neither row order nor workers matter, and some workers see no names.
CREATE VIEW commonest AS
SELECT grp, mpr_categories(name, 0.9) AS most, mpr_categories(name) FILTER (WHERE id < 9) AS few
FROM names GROUP BY grp;
CREATE TABLE serial AS
SELECT grp, mpr_categories(name, 0.9 ORDER BY id DESC) AS most,
       mpr_categories(name ORDER BY id DESC) FILTER (WHERE id < 9) AS few
FROM names GROUP BY grp;
CALL prefer_workers();
SELECT plan_has('SELECT * FROM commonest', '"Partial Mode": "Partial"');
CREATE TABLE parallel AS SELECT * FROM commonest;
RESET ALL;
SELECT count(*) FROM serial NATURAL JOIN parallel;

DROP VIEW commonest;
DROP TABLE methods, names, serial, parallel;
