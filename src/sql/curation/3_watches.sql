CREATE FUNCTION pdr_watch_named(name text) RETURNS pdr_watches
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  watch @extschema@.pdr_watches;
BEGIN
  SELECT * INTO watch FROM @extschema@.pdr_watches w
  WHERE w.name = pdr_watch_named.name AND pg_has_role(w.owner, 'USAGE');
  IF NOT FOUND THEN
    RAISE undefined_object USING
      MESSAGE = format('there is no watch "%s" that this role may use', name),
      HINT = 'The table pdr_watches lists those that it may.';
  END IF;
  RETURN watch;
END $$;
COMMENT ON FUNCTION pdr_watch_named IS 'The watch of this name, or an error';

CREATE FUNCTION pdr_object_name(prefix text, watch text) RETURNS text LANGUAGE sql STABLE STRICT
  RETURN prefix || ' ' || CASE WHEN pg_catalog.octet_length(watch) <= 50 THEN watch ELSE
    pg_catalog.left(pg_catalog.encode(pg_catalog.sha256(pg_catalog.convert_to(watch, 'UTF8')),
                                      'hex'), 32) END;
COMMENT ON FUNCTION pdr_object_name IS 'The name of a watch''s trigger or job, within 63 bytes';

CREATE FUNCTION pdr_validate_watch(name text) RETURNS void AS 'MODULE_PATHNAME' LANGUAGE c STRICT;
COMMENT ON FUNCTION pdr_validate_watch
  IS 'Raises an error unless a watch''s owner can run its expressions';

-- Unquoted, the name of a column called user or 2020 would take on another meaning once it is gone.
CREATE FUNCTION pdr_stored_expression(source regclass, expression text) RETURNS text
LANGUAGE sql STABLE STRICT RETURN coalesce(
  (SELECT pg_catalog.quote_ident(expression) FROM pg_catalog.pg_attribute
   WHERE attrelid = source AND attname::text = expression), expression);
COMMENT ON FUNCTION pdr_stored_expression IS 'Support function of pdr_watch';

CREATE FUNCTION pdr_add_watch(
  name text, source regclass, key text, value text, group_by text, level float8,
  options pdr_options, missing float8[], given text, schemas text[]
) RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
BEGIN
  IF num_nulls(name, source, key, value, level) > 0 THEN
    RAISE null_value_not_allowed USING
      MESSAGE = 'name, source, key, value and level must not be NULL', HINT = 'Give each of them.';
  END IF;
  IF name = '' OR length(name) > 200 OR name ~ '[[:cntrl:]]' THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('"%s" cannot be the name of a watch', left(name, 200)),
      HINT = 'Give one line of 1 to 200 characters.';
  END IF;
  IF NOT (level > 0 AND level < 0.5) THEN
    RAISE invalid_parameter_value USING MESSAGE = format('level %s is out of range', level),
      HINT = 'level must be above 0 and below 0.5.';
  END IF;
  IF NOT EXISTS (SELECT FROM pg_class c WHERE c.oid = source AND c.relpersistence <> 't') THEN
    RAISE wrong_object_type USING MESSAGE = format('%s is not a lasting relation', source),
      HINT = 'A watch outlives its session. For a temporary table, use pdr_report.';
  END IF;

  INSERT INTO @extschema@.pdr_watches
    (name, source, key, value, group_by, given, level, options, missing, search_path, source_name)
  SELECT name, source,
-- for part in {key} {value} {group_by} {given}
         @extschema@.pdr_stored_expression(source, @part@),
-- end
         level, options, missing,
         concat(string_agg(quote_ident(s) || ', ', '' ORDER BY place), 'pg_temp'), source::text
  FROM unnest(schemas) WITH ORDINALITY path (s, place) WHERE NOT starts_with(s, 'pg_temp_')
  ON CONFLICT DO NOTHING;
  IF NOT FOUND THEN
    RAISE duplicate_object USING MESSAGE = format('watch "%s" already exists', name),
      HINT = 'All roles share one set of names. To change a watch of yours, call pdr_unwatch '
             'first. The verdicts are kept.';
  END IF;
  PERFORM @extschema@.pdr_validate_watch(name);
END $$;
COMMENT ON FUNCTION pdr_add_watch IS 'Support function of pdr_watch';

-- With no search_path of its own, so that it sees the author's.
CREATE FUNCTION pdr_watch(
  name text, source regclass, key text, value text, group_by text DEFAULT NULL,
  level float8 DEFAULT 0.05, options pdr_options DEFAULT NULL, missing float8[] DEFAULT NULL,
  given text DEFAULT NULL
) RETURNS void LANGUAGE sql
  RETURN pdr_add_watch(name, source, key, value, group_by, level, options, missing, given,
                       pg_catalog.current_schemas(false)::text[]);
COMMENT ON FUNCTION pdr_watch IS 'Stores a report under a name, to be refreshed and reviewed';

CREATE FUNCTION pdr_unwatch(name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  watch @extschema@.pdr_watches := @extschema@.pdr_watch_named(name);
BEGIN
  PERFORM @extschema@.pdr_guard(name, 'off');  -- this also waits for any refresh
  PERFORM @extschema@.pdr_schedule(name, NULL);
-- for part in {models} {findings} {intake}
  DELETE FROM @extschema@.pdr_watch_@part@ WHERE watch_id = watch.id;
-- end
  DELETE FROM @extschema@.pdr_watches WHERE id = watch.id;
END $$;
COMMENT ON FUNCTION pdr_unwatch
  IS 'Removes a watch with its findings, guard and job. Its reviews and runs stay';

CREATE FUNCTION pdr_reassign(name text, owner text) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  was @extschema@.pdr_watches := @extschema@.pdr_watch_named(name);
  heir regrole := quote_ident(owner)::regrole;
BEGIN
  UPDATE @extschema@.pdr_watches w SET owner = heir WHERE w.id = was.id;
-- for history in {reviews} {runs}
  UPDATE @extschema@.pdr_@history@ h SET owner = heir WHERE (h.watch, h.owner) = (name, was.owner);
-- end
END $$;
COMMENT ON FUNCTION pdr_reassign IS 'Gives a watch and its history to another role. For superusers';

-- The value may be of any type, and goes through text, so that a real is read as it prints.
CREATE FUNCTION pdr_review(
  watch text, key text, verdict text, note text DEFAULT NULL,
  value anycompatible DEFAULT NULL::float8
) RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET extra_float_digits = 1 AS $$
#variable_conflict use_variable
DECLARE
  owner regrole := (@extschema@.pdr_watch_named(watch)).owner;
  number float8 := value::text;
BEGIN
  IF (verdict IN ('error', 'genuine')) IS NOT TRUE THEN
    RAISE invalid_parameter_value USING MESSAGE = format('verdict %L is not known', verdict),
      HINT = 'verdict must be one of: error, genuine.';
  END IF;
  IF number IS NULL THEN
    SELECT f.value INTO number FROM @extschema@.pdr_findings f WHERE f.watch = watch AND f.key = key;
  END IF;
  IF number IS NULL OR key IS NULL THEN
    RAISE no_data_found USING MESSAGE = format('watch "%s" has no finding with key %L', watch, key),
      HINT = 'Give the key as pdr_findings shows it. For a row that is not there, give its value too.';
  END IF;
  INSERT INTO @extschema@.pdr_reviews (watch, owner, key, value, verdict, note)
  VALUES (watch, owner, key, number, verdict, note);
END $$;
COMMENT ON FUNCTION pdr_review IS 'Records that a finding is an ''error'' or ''genuine''';
