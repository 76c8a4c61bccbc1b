-- Functions that only serve a type or an aggregate are described by what they serve.
DO $$
DECLARE
  members oid[] := ARRAY(
    SELECT objid FROM pg_catalog.pg_depend
    WHERE classid = 'pg_catalog.pg_proc'::regclass::oid AND deptype = 'e'
      AND refobjid = (SELECT oid FROM pg_catalog.pg_extension WHERE extname = 'pdr'));
  support record;
BEGIN
  FOR support IN
    SELECT f::oid AS function, pg_catalog.string_agg(DISTINCT served, ', ' ORDER BY served) AS served
    FROM (
      SELECT pg_catalog.unnest(ARRAY[typinput, typoutput, typreceive, typsend]), typname::text
      FROM pg_catalog.pg_type
      UNION ALL
      SELECT pg_catalog.unnest(ARRAY[aggtransfn, aggfinalfn, aggcombinefn, aggserialfn, aggdeserialfn]),
             proname::text
      FROM pg_catalog.pg_aggregate JOIN pg_catalog.pg_proc ON pg_proc.oid = aggfnoid::oid
    ) AS uses (f, served)
    WHERE f::oid = ANY (members) GROUP BY f
  LOOP
    CONTINUE WHEN pg_catalog.obj_description(support.function, 'pg_proc') NOT LIKE 'Support function of %';
    EXECUTE pg_catalog.format('COMMENT ON FUNCTION %s IS %L', support.function::regprocedure,
                              'Support function of ' || support.served);
  END LOOP;
END
$$;
