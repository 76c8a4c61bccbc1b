CREATE FUNCTION pdr_report(
  source regclass, key text, value text, group_by text DEFAULT NULL, level float8 DEFAULT 0.05,
  options pdr_options DEFAULT NULL, missing float8[] DEFAULT NULL, given text DEFAULT NULL
) RETURNS TABLE (
  priority bigint, key text, grp text, value float8, reason text, side text, rank float8,
  same_value bigint, mpr50 nummultirange, mpr95 nummultirange, suggestion float8, distance float8,
  given float8
) AS 'MODULE_PATHNAME' LANGUAGE c STABLE COST 10000;
COMMENT ON FUNCTION pdr_report IS 'The rows of a table that deserve a look, worst first';

CREATE FUNCTION pdr_profile(source regclass) RETURNS TABLE (
  column_name text, sparkline text, n bigint, n_null bigint, n_invalid bigint, n_distinct bigint,
  bandwidth float8, min float8, max float8, mean float8, sd float8, skewness float8,
  kurtosis float8, q1 float8, median float8, q3 float8, mode float8,
  mpr50 nummultirange, mpr95 nummultirange, low_5 float8, high_5 float8, low_1 float8, high_1 float8
) LANGUAGE plpgsql STABLE STRICT ROWS 10 AS $$
BEGIN
  -- Under the caller's search_path, which the functions in a view may need.
  RETURN QUERY EXECUTE @extschema@.pdr_profile_query(source);
END $$;
COMMENT ON FUNCTION pdr_profile IS 'A summary and a sparkline for each numeric column of a table';

CREATE FUNCTION pdr_profile_query(source regclass) RETURNS text
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fits text;
  names text;
BEGIN
  WITH RECURSIVE numbers (type) AS (
    SELECT unnest('{int2,int4,int8,float4,float8,numeric}'::regtype[])::oid
    UNION
    SELECT t.oid FROM pg_type t JOIN numbers ON t.typbasetype = numbers.type
  )
  SELECT string_agg(format('@extschema@.pdr_fit(%I) AS m%s', attname, attnum), ', '),
         string_agg(format('(%s, %L, m%s)', attnum, attname, attnum), ', ')
  INTO fits, names
  FROM pg_attribute JOIN numbers ON atttypid = numbers.type
  WHERE attrelid = source AND attnum > 0 AND NOT attisdropped
    AND (has_column_privilege(source, attnum, 'SELECT')
         OR NOT has_any_column_privilege(source, 'SELECT'));  -- then the query says why

  RETURN format($query$
    SELECT c.name::pg_catalog.text, @extschema@.pdr_sparkline(c.model), COALESCE(n, 0),
           total OPERATOR(pg_catalog.-) COALESCE(n OPERATOR(pg_catalog.+) n_invalid, 0),
           COALESCE(n_invalid, 0), COALESCE(n_distinct, 0), bandwidth, min, max, mean, sd, skewness,
           kurtosis, q1, median, q3, mode, mpr50, mpr95, low_5, high_5, low_1, high_1
    FROM (SELECT pg_catalog.count(*) AS total%s FROM %s) fitted,
         LATERAL (VALUES %s) c (place, name, model), @extschema@.pdr_summary(c.model)
    WHERE c.name IS NOT NULL ORDER BY c.place
    $query$, ', ' || fits, source, coalesce(names, '(0, NULL, NULL::@extschema@.pdr_model)'));
END $$;
COMMENT ON FUNCTION pdr_profile_query IS 'Support function of pdr_profile';
