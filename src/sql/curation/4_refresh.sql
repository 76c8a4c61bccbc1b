-- The reviews that still stand. One lapses when its finding is later resolved or changes its value.
CREATE FUNCTION pdr_reviewed_findings(watch_id int) RETURNS TABLE (key text, value float8)
LANGUAGE sql STABLE BEGIN ATOMIC
  SELECT DISTINCT r.key, r.value
  FROM pdr_watches w
  JOIN pdr_reviews r ON (r.watch, r.owner) = (w.name, w.owner)
  LEFT JOIN pdr_watch_findings f ON (f.watch_id, f.key) = (w.id, r.key)
  WHERE w.id = $1 AND (
    f.key IS NULL OR r.reviewed_at >= coalesce(f.resolved_at, f.found_at) OR
    f.resolved_at IS NULL AND f.value = r.value AND (r.verdict = 'genuine' OR NOT f.reopened));
END;
COMMENT ON FUNCTION pdr_reviewed_findings IS 'Support function of pdr_refresh';

CREATE FUNCTION pdr_survey(watch text) RETURNS TABLE (
  priority bigint, key text, grp text, value float8, reason text, side text, rank float8,
  same_value bigint, mpr50 nummultirange, mpr95 nummultirange, suggestion float8, distance float8,
  given float8, whole boolean, n bigint, model pdr_model, model2d pdr_model2d
) AS 'MODULE_PATHNAME' LANGUAGE c STRICT ROWS 10000;
COMMENT ON FUNCTION pdr_survey IS 'Support function of pdr_refresh';

CREATE FUNCTION pdr_may_commit() RETURNS boolean AS 'MODULE_PATHNAME' LANGUAGE c;
COMMENT ON FUNCTION pdr_may_commit IS 'Support function of pdr_refresh';

-- The caller holds the watch's lock. The result has the counts and keys of a run.
CREATE FUNCTION pdr_update_findings(watch_name text) RETURNS pdr_runs
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_custom_plan AS $$
DECLARE
  watch @extschema@.pdr_watches := @extschema@.pdr_watch_named(watch_name);
  run @extschema@.pdr_runs;
  now timestamptz := clock_timestamp();
BEGIN
  -- What a guard recorded has no priority yet, which marks it as new below.
  WITH taken AS (DELETE FROM @extschema@.pdr_watch_intake WHERE watch_id = watch.id RETURNING *)
  INSERT INTO @extschema@.pdr_watch_findings AS f
  SELECT DISTINCT ON (key) watch_id, key, grp, value, reason, side, rank, mpr50, mpr95, suggestion,
         distance, given, found_at, NULL::bigint, NULL::bigint, NULL::timestamptz, true
  FROM taken ORDER BY key, id DESC
  ON CONFLICT (watch_id, key) DO UPDATE
  SET (grp, value, reason, side, rank, mpr50, mpr95, suggestion, distance, given, found_at,
       priority, same_value, resolved_at, reopened)
    = (excluded.grp, excluded.value, excluded.reason, excluded.side, excluded.rank, excluded.mpr50,
       excluded.mpr95, excluded.suggestion, excluded.distance, excluded.given, excluded.found_at,
       NULL, NULL, NULL, true)
  WHERE f.value <> excluded.value OR f.resolved_at IS NOT NULL;

  DELETE FROM @extschema@.pdr_watch_models WHERE watch_id = watch.id;

  WITH survey AS MATERIALIZED (SELECT * FROM @extschema@.pdr_survey(watch.name)),
  models AS (
    INSERT INTO @extschema@.pdr_watch_models (watch_id, whole, grp, n, model, model2d)
    SELECT watch.id, whole, grp, n, model, model2d FROM survey WHERE priority IS NULL
    RETURNING whole, n
  ),
  changes AS MATERIALIZED (
    SELECT f.place, f.key AS old_key, s.*, s.value <> f.value OR f.resolved_at IS NOT NULL AS is_back,
           f.priority IS NULL AS was_unlisted
    FROM (SELECT * FROM survey WHERE priority IS NOT NULL) s
    FULL JOIN (SELECT ctid AS place, * FROM @extschema@.pdr_watch_findings
               WHERE watch_id = watch.id) f ON f.key = s.key COLLATE "C"
    WHERE CASE WHEN s.key IS NULL THEN f.resolved_at IS NULL ELSE
      NOT record_image_eq(
        ROW(s.priority, s.grp, s.value, s.reason, s.side, s.rank, s.same_value, s.mpr50, s.mpr95,
            s.suggestion, s.distance, s.given),
        ROW(f.priority, f.grp, f.value, f.reason, f.side, f.rank, f.same_value, f.mpr50, f.mpr95,
            f.suggestion, f.distance, f.given)) END
  ),
  added AS (
    INSERT INTO @extschema@.pdr_watch_findings
    SELECT watch.id, key, grp, value, reason, side, rank, mpr50, mpr95, suggestion, distance, given,
           now, priority, same_value
    FROM changes WHERE place IS NULL
  ),
  updated AS (
    UPDATE @extschema@.pdr_watch_findings f
    SET (grp, value, reason, side, rank, mpr50, mpr95, suggestion, distance, given, priority,
         same_value, resolved_at, reopened, found_at)
      = (c.grp, c.value, c.reason, c.side, c.rank, c.mpr50, c.mpr95, c.suggestion, c.distance,
         c.given, c.priority, c.same_value, NULL,
         CASE WHEN c.is_back
           THEN (c.key, c.value) NOT IN (SELECT * FROM @extschema@.pdr_reviewed_findings(watch.id))
           ELSE f.reopened END,
         CASE WHEN c.is_back THEN now ELSE f.found_at END)
    FROM changes c WHERE f.ctid = c.place AND c.key IS NOT NULL
  ),
  resolved AS (
    UPDATE @extschema@.pdr_watch_findings f SET resolved_at = now, priority = NULL
    FROM changes c WHERE f.ctid = c.place AND c.key IS NULL
  )
  SELECT (SELECT n FROM models WHERE whole), (SELECT count(priority) FROM survey),
         ARRAY(SELECT key FROM changes WHERE key IS NOT NULL AND (is_back OR was_unlisted)
               ORDER BY priority),
         ARRAY(SELECT old_key FROM changes WHERE key IS NULL ORDER BY old_key)
  INTO run.n_rows, run.n_findings, run.new_keys, run.resolved_keys;

  UPDATE @extschema@.pdr_watches SET refreshed_at = now, guard_paused = false WHERE id = watch.id;
  RETURN run;
END $$;
COMMENT ON FUNCTION pdr_update_findings IS 'Support function of pdr_refresh';

-- All or nothing, and recorded either way. The results describe any error.
CREATE FUNCTION pdr_refresh_watch(watch_id int, OUT state text, OUT message text, OUT hint text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  watch @extschema@.pdr_watches;
  run @extschema@.pdr_runs;
  started timestamptz := clock_timestamp();
BEGIN
  SELECT * INTO watch FROM @extschema@.pdr_watches WHERE id = watch_id;
  BEGIN
    PERFORM FROM @extschema@.pdr_watches WHERE id = watch_id FOR NO KEY UPDATE;
    IF NOT FOUND THEN RETURN; END IF;  -- removed while we waited
    run := @extschema@.pdr_update_findings(watch.name);
  EXCEPTION WHEN OTHERS OR assert_failure THEN
    GET STACKED DIAGNOSTICS state = RETURNED_SQLSTATE, run.error = MESSAGE_TEXT,
                            hint = PG_EXCEPTION_HINT;
    message := format('could not refresh watch "%s": %s', watch.name, run.error);
    hint := coalesce(nullif(hint, ''), 'Its findings are as they were.');
  END;
  INSERT INTO @extschema@.pdr_runs (watch, owner, started_at, duration, n_rows, n_findings, n_new,
                                    n_resolved, new_keys, resolved_keys, error)
  VALUES (watch.name, watch.owner, started, clock_timestamp() - started, run.n_rows, run.n_findings,
          cardinality(run.new_keys), cardinality(run.resolved_keys), run.new_keys,
          run.resolved_keys, run.error);
END $$;
COMMENT ON FUNCTION pdr_refresh_watch IS 'Support function of pdr_refresh';

-- A procedure that commits can have no SET clause, so every name in it is qualified.
CREATE PROCEDURE pdr_refresh(name text DEFAULT NULL) LANGUAGE plpgsql AS $$
DECLARE
  ids pg_catalog.int4[];
  each_id pg_catalog.int4;
  failure pg_catalog.record;
BEGIN
  IF name IS NULL THEN
    ids := ARRAY(SELECT id FROM @extschema@.pdr_watches
                 WHERE pg_catalog.pg_has_role(owner, 'USAGE') ORDER BY id);
  ELSE
    ids := ARRAY[(@extschema@.pdr_watch_named(name)).id];
  END IF;
  FOREACH each_id IN ARRAY ids LOOP
    failure := @extschema@.pdr_refresh_watch(each_id);
    IF @extschema@.pdr_may_commit() THEN COMMIT; END IF;
    CONTINUE WHEN failure.state IS NULL;
    IF name IS NOT NULL THEN
      RAISE USING ERRCODE = failure.state, MESSAGE = failure.message, HINT = failure.hint;
    END IF;
    RAISE WARNING USING MESSAGE = failure.message, HINT = failure.hint;
  END LOOP;
END $$;
COMMENT ON PROCEDURE pdr_refresh IS 'Refits one watch or all, and brings their findings up to date';
