CREATE OR REPLACE FUNCTION pdr_profile(source regclass) RETURNS TABLE (
  column_name text, sparkline text, n bigint, n_null bigint, n_invalid bigint, n_distinct bigint,
  bandwidth float8, min float8, max float8, mean float8, sd float8, skewness float8,
  kurtosis float8, q1 float8, median float8, q3 float8, mode float8,
  mpr50 nummultirange, mpr95 nummultirange, low_5 float8, high_5 float8, low_1 float8, high_1 float8
) LANGUAGE plpgsql STABLE STRICT ROWS 10 AS $$
BEGIN
  -- Under the caller's search_path, which the functions in a view may need.
  RETURN QUERY EXECUTE @extschema@.pdr_profile_query(source);
END $$;
COMMENT ON FUNCTION pdr_profile IS 'A summary of each column of a table';

CREATE OR REPLACE FUNCTION pdr_profile_query(source regclass) RETURNS text
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  aggregates text;
  names text;
BEGIN
  WITH RECURSIVE measures (type, number) AS (
    SELECT unnest(types)::oid, number FROM (VALUES
      ('{int2,int4,float4,float8}'::regtype[], '%I'),
      -- Beyond 2^53 pdr_fit refuses whole numbers that rounding would merge, such as ids.
      ('{int8}', '%I::pg_catalog.float8'),
      ('{numeric}', 'CASE WHEN pg_catalog.abs(%1$I) OPERATOR(pg_catalog.>) 9e15 '
                    'AND pg_catalog.abs(%1$I) OPERATOR(pg_catalog.<) 1e308 '
                    'THEN %1$I::pg_catalog.float8::pg_catalog.numeric ELSE %1$I END'),
      ('{money}', '%I::pg_catalog.numeric'),
      ('{bool}', '%I::pg_catalog.bool::pg_catalog.int4'),
      ('{date,timestamp,timestamptz,time,timetz,interval}', 'pg_catalog.date_part(''epoch'', %I)')
    ) AS known (types, number)
    UNION
    SELECT t.oid, number FROM pg_type t JOIN measures ON t.typbasetype = measures.type
  )
  -- A column that is not a number is only counted. Hashes keep long values out of the sort.
  SELECT string_agg(format('%s AS c%s', CASE WHEN number IS NOT NULL
           THEN format('@extschema@.pdr_fit(%s)', format(number, attname))
           ELSE format('ARRAY[pg_catalog.count(%1$I), pg_catalog.count(DISTINCT '
                       'pg_catalog.hashtextextended(%1$I::pg_catalog.text COLLATE pg_catalog."C", 0))]',
                       attname) END, attnum), ', '),
         string_agg(format(CASE WHEN number IS NOT NULL THEN '(%1$s, %2$L, c%1$s, NULL)'
                                ELSE '(%1$s, %2$L, NULL, c%1$s)' END, attnum, attname), ', ')
  INTO aggregates, names
  FROM pg_attribute LEFT JOIN measures ON atttypid = measures.type
  WHERE attrelid = source AND attnum > 0 AND NOT attisdropped
    AND (has_column_privilege(source, attnum, 'SELECT')
         OR NOT has_any_column_privilege(source, 'SELECT'));  -- then the query says why

  RETURN format($query$
    SELECT c.name::pg_catalog.text, @extschema@.pdr_sparkline(c.model), COALESCE(n, c.counts[1], 0),
           total OPERATOR(pg_catalog.-) COALESCE(n OPERATOR(pg_catalog.+) n_invalid, c.counts[1], 0),
           COALESCE(n_invalid, 0), COALESCE(n_distinct, c.counts[2], 0), bandwidth, min, max, mean,
           sd, skewness, kurtosis, q1, median, q3, mode, mpr50, mpr95, low_5, high_5, low_1, high_1
    FROM (SELECT pg_catalog.count(*) AS total%s FROM %s) fitted,
         LATERAL (VALUES (0, NULL, NULL::@extschema@.pdr_model, NULL::pg_catalog.int8[])%s)
           c (place, name, model, counts),
         @extschema@.pdr_summary(c.model)
    WHERE c.name IS NOT NULL ORDER BY c.place
    $query$, ', ' || aggregates, source, ', ' || names);
END $$;
COMMENT ON FUNCTION pdr_profile_query IS 'Support function of pdr_profile';
