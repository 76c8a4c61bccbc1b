-- for number in {float8} {real}
CREATE FUNCTION pdr_assess(
  model pdr_model, for_another_group boolean, value @number@, given float8, level float8,
  options pdr_options, missing float8[], model2d pdr_model2d,
  OUT rank float8, OUT flag boolean, OUT far boolean, OUT mpr50 nummultirange,
  OUT mpr95 nummultirange, OUT suggestion float8, OUT message text
) AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION
  pdr_assess(pdr_model, boolean, @number@, float8, float8, pdr_options, float8[], pdr_model2d)
  IS 'Support function of pdr_check';

-- The given may be of any type, and goes through text, so that a real is read as it prints.
CREATE FUNCTION pdr_check(
  watch text, value @number@, grp text DEFAULT NULL, given anycompatible DEFAULT NULL::float8,
  OUT rank float8, OUT flag boolean, OUT far boolean, OUT mpr50 nummultirange,
  OUT mpr95 nummultirange, OUT suggestion float8, OUT message text
) LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET extra_float_digits = 1 AS $$
#variable_conflict use_variable
DECLARE
  w @extschema@.pdr_watches := @extschema@.pdr_watch_named(watch);
BEGIN
  IF w.given IS NULL AND given IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('watch "%s" has no given', watch),
      HINT = 'Leave that argument out.';
  ELSIF w.given IS NOT NULL AND given IS NULL THEN
    message := format('The value cannot be judged without its %s. Pass that as given => ...', w.given);
    RETURN;
  END IF;
  -- The model goes straight from its table to the function, which reads only its header.
  SELECT a.* INTO rank, flag, far, mpr50, mpr95, suggestion, message
  FROM (SELECT) one
  LEFT JOIN (SELECT m.whole, m.model, m.model2d FROM @extschema@.pdr_watch_models m
             WHERE m.watch_id = w.id AND (m.grp = grp OR m.grp IS NULL) AND
                   (m.whole OR m.grp IS NOT DISTINCT FROM grp)
             ORDER BY m.whole LIMIT 1) m ON true,
       @extschema@.pdr_assess(m.model, m.whole AND w.group_by IS NOT NULL, value,
                              given::text::float8, w.level, w.options, w.missing, m.model2d) a;
END $$;
COMMENT ON FUNCTION pdr_check(text, @number@, text, anycompatible)
  IS 'Judges one incoming value by a watch, with a sentence for the depositor';
-- end

CREATE FUNCTION pdr_guard_trigger() RETURNS trigger AS 'MODULE_PATHNAME' LANGUAGE c;
COMMENT ON FUNCTION pdr_guard_trigger IS 'The trigger that pdr_guard creates';

CREATE FUNCTION pdr_validate_guard(watch text) RETURNS void AS 'MODULE_PATHNAME' LANGUAGE c STRICT;
COMMENT ON FUNCTION pdr_validate_guard IS 'Support function of pdr_guard';

CREATE FUNCTION pdr_guard(watch text, action text DEFAULT 'warn', show_figures boolean DEFAULT NULL)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  w @extschema@.pdr_watches := @extschema@.pdr_watch_named(watch);
  trigger_name text := @extschema@.pdr_object_name('pdr_guard', watch);
  target pg_class;
BEGIN
  IF (action IN ('warn', 'record', 'reject', 'off')) IS NOT TRUE THEN
    RAISE invalid_parameter_value USING MESSAGE = format('action %L is not known', action),
      HINT = 'action must be one of: warn, record, reject, off.';
  END IF;
  UPDATE @extschema@.pdr_watches x
  SET guard = action, show_figures = coalesce(show_figures, x.show_figures), guard_paused = false
  WHERE x.id = w.id;

  -- Only a table's owner may drop a trigger. For others it stays, and does nothing.
  IF action = 'off' THEN
    FOR target IN
      SELECT c.* FROM pg_trigger t JOIN pg_class c ON c.oid = t.tgrelid
      WHERE t.tgname = trigger_name AND t.tgparentid = 0 AND pg_has_role(c.relowner, 'USAGE')
        AND t.tgfoid = '@extschema@.pdr_guard_trigger'::regproc
    LOOP
      EXECUTE format('DROP TRIGGER %I ON %s', trigger_name, target.oid::regclass);
    END LOOP;
    RETURN;
  END IF;

  IF (SELECT relkind FROM pg_class c WHERE c.oid = w.source) NOT IN ('r', 'p', 'f') THEN
    RAISE wrong_object_type USING MESSAGE = format('%s is not a table, and cannot be guarded', w.source),
      HINT = 'Watch and guard the table behind it.';
  END IF;
  PERFORM @extschema@.pdr_validate_guard(watch);

  -- A partition gets its parent's triggers by itself, and a table that inherits does not.
  FOR target IN
    WITH RECURSIVE family (id) AS (
      SELECT w.source::oid
      UNION
      SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id
      JOIN pg_class c ON c.oid = inhrelid AND NOT c.relispartition AND c.relpersistence <> 't'
    ) SELECT c.* FROM pg_class c JOIN family ON c.oid = id
  LOOP
    -- After the row, so that it sees generated columns and the work of other triggers.
    EXECUTE format('CREATE OR REPLACE TRIGGER %I AFTER INSERT OR UPDATE %s ON %s FOR EACH ROW '
                   'EXECUTE FUNCTION @extschema@.pdr_guard_trigger(%L)', trigger_name,
                   CASE target.relkind WHEN 'p' THEN 'OR DELETE' END, target.oid::regclass, watch);
  END LOOP;
END $$;
COMMENT ON FUNCTION pdr_guard IS 'Checks each row that is written to a watch''s source';
