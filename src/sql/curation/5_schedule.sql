CREATE FUNCTION pdr_schedule(name text, schedule text) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  job_name text := @extschema@.pdr_object_name('pdr_refresh', (@extschema@.pdr_watch_named(name)).name);
  statement text := format('CALL @extschema@.pdr_refresh(%L)', name);
  has_cron boolean := EXISTS (SELECT FROM pg_extension WHERE extname = 'pg_cron');
BEGIN
  IF schedule IS NULL THEN
    IF has_cron AND has_schema_privilege(to_regnamespace('cron'), 'USAGE') THEN
      PERFORM cron.unschedule(jobid) FROM cron.job WHERE jobname = job_name;
    END IF;
    RETURN NULL;
  END IF;
  IF NOT has_cron THEN
    RAISE feature_not_supported USING
      MESSAGE = 'pdr_schedule needs the extension pg_cron in this database',
      HINT = format('Or give system cron this line: %s psql -X %s', schedule, (
        SELECT string_agg(format('-%s ''%s''', letter,
                                 replace(replace(word, '''', E'''\\'''''), '%', E'\\%')),
                          ' ' ORDER BY place)
        FROM unnest('{d,U,c,c}'::text[], ARRAY[
          current_database(), session_user,
          CASE WHEN current_user <> session_user THEN format('SET ROLE %I', current_user) END,
          statement]::text[]) WITH ORDINALITY arguments (letter, word, place)
        WHERE word IS NOT NULL));
  END IF;
  IF NOT has_schema_privilege('cron', 'USAGE') THEN
    RAISE insufficient_privilege USING MESSAGE = format('role %I may not use pg_cron', current_user),
      HINT = format('Ask for: GRANT USAGE ON SCHEMA cron TO %I', current_user);
  END IF;
  RETURN cron.schedule(job_name, schedule, statement);
END $$;
COMMENT ON FUNCTION pdr_schedule IS 'Has pg_cron refresh a watch. A NULL schedule removes the job';
