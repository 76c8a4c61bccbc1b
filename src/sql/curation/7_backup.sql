-- pg_dump refuses a table with row-level security to all but superusers, even an empty one. So it
-- is given this table, which holds nothing: its dump reads pdr_backup_rows(), and a restore passes
-- each row on to the table it came from. Rows name their watch, its owner and its source, since
-- numbers mean nothing in another database.
CREATE TABLE pdr_backup (
  watch text COLLATE "C" NOT NULL,
  kind text NOT NULL,
  content json NOT NULL,
  CONSTRAINT restore_needs_triggers_enabled CHECK (false)
);
COMMENT ON TABLE pdr_backup
  IS 'Always empty. Watches and verdicts pass through it in pg_dump and restore';
GRANT SELECT, INSERT ON pdr_backup TO PUBLIC;
SELECT pg_catalog.pg_extension_config_dump('pdr_backup',
  'WHERE false UNION ALL SELECT * FROM @extschema@.pdr_backup_rows()');

CREATE FUNCTION pdr_watch_owners() RETURNS SETOF regrole LANGUAGE sql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp BEGIN ATOMIC
  SELECT owner FROM pdr_watches UNION SELECT owner FROM pdr_reviews;
END;
COMMENT ON FUNCTION pdr_watch_owners IS 'Support function of pdr_backup';

CREATE FUNCTION pdr_backup_rows() RETURNS SETOF pdr_backup LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp SET row_security = on SET extra_float_digits = 1
SET IntervalStyle = iso_8601 AS $$
DECLARE
  hidden regrole;
BEGIN
  SELECT owner INTO hidden FROM @extschema@.pdr_watch_owners() owner
  WHERE row_security_active('@extschema@.pdr_watches') AND NOT pg_has_role(owner, 'USAGE');
  IF FOUND THEN
    RAISE insufficient_privilege USING
      MESSAGE = format('this dump would leave out the watches and verdicts of role %s', hidden),
      HINT = 'Dump as a member of that role or as one with BYPASSRLS, or give pg_dump '
             '--exclude-table-data=*.pdr_backup.';
  END IF;
  RETURN QUERY SELECT name, 'watches', to_json(w) FROM @extschema@.pdr_watches w ORDER BY id;
-- for part in {models} {intake}
  RETURN QUERY SELECT w.name, '@part@', to_json(p)
  FROM @extschema@.pdr_watch_@part@ p JOIN @extschema@.pdr_watches w ON w.id = p.watch_id
  ORDER BY p.id;
-- end
  RETURN QUERY SELECT w.name, 'findings', to_json(p)
  FROM @extschema@.pdr_watch_findings p JOIN @extschema@.pdr_watches w ON w.id = p.watch_id
  ORDER BY w.id, p.key;
-- for history in {reviews} {runs}
  RETURN QUERY SELECT watch, '@history@', to_json(h) FROM @extschema@.pdr_@history@ h ORDER BY id;
-- end
END $$;
COMMENT ON FUNCTION pdr_backup_rows IS 'Support function of pdr_backup';

-- With the rights of the role that restores, which must be a superuser if there is any row: no
-- other may say who decided what. An owner or a source that is missing here becomes 0.
CREATE FUNCTION pdr_restore_row() RETURNS trigger LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fields jsonb;
BEGIN
  IF NEW.kind IN ('watches', 'reviews', 'runs') THEN
    fields := NEW.content::jsonb || jsonb_build_object(
      'owner', @extschema@.pdr_restored_id(NEW.content ->> 'owner', 'role'),
      'source', @extschema@.pdr_restored_id(NEW.content ->> 'source', 'relation'));
    IF NEW.kind = 'watches' AND '0' IN (fields ->> 'owner', fields ->> 'source') THEN
      RAISE WARNING 'the owner or the source of watch "%" is missing', NEW.watch
        USING HINT = 'Its findings and verdicts are restored. See pdr_reassign and pdr_unwatch.';
    END IF;
  END IF;
  -- Where the schema was restored first, the guard would judge the source's own rows as they come.
  IF NEW.kind = 'watches' THEN
    fields := fields || jsonb_build_object('guard_paused', fields ->> 'guard' <> 'off' AND
      @extschema@.pdr_guards_empty_table(NEW.watch));
    IF fields -> 'guard_paused' THEN
      RAISE WARNING 'the guard of watch "%" is paused, so that its source can be restored', NEW.watch
        USING HINT = 'When the restore is done, CALL pdr_refresh().';
    END IF;
  END IF;
  CASE NEW.kind
-- for table in {watches} {reviews} {runs}
    WHEN '@table@' THEN
      INSERT INTO @extschema@.pdr_@table@ OVERRIDING USER VALUE
      SELECT * FROM jsonb_populate_record(NULL::@extschema@.pdr_@table@, fields);
-- end
-- for part in {models} {findings} {intake}
    WHEN '@part@' THEN
      DECLARE
        part @extschema@.pdr_watch_@part@;
      BEGIN
        part := json_populate_record(part, NEW.content);
        SELECT id INTO part.watch_id FROM @extschema@.pdr_watches WHERE name = NEW.watch;
        INSERT INTO @extschema@.pdr_watch_@part@ OVERRIDING USER VALUE SELECT part.*;
      END;
-- end
  END CASE;
  RETURN NULL;
END $$;
COMMENT ON FUNCTION pdr_restore_row IS 'Support function of pdr_backup';
CREATE TRIGGER restore BEFORE INSERT ON pdr_backup FOR EACH ROW EXECUTE FUNCTION pdr_restore_row();
ALTER TABLE pdr_backup ENABLE ALWAYS TRIGGER restore;

CREATE FUNCTION pdr_guards_empty_table(watch text) RETURNS boolean LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  guarded regclass;
  is_empty boolean;
BEGIN
  FOR guarded IN SELECT tgrelid FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid AND relkind = 'r'
                 WHERE tgname = @extschema@.pdr_object_name('pdr_guard', watch) LOOP
    EXECUTE format('SELECT NOT EXISTS (SELECT FROM ONLY %s)', guarded) INTO is_empty;
    IF is_empty THEN RETURN true; END IF;
  END LOOP;
  RETURN false;
END $$;
COMMENT ON FUNCTION pdr_guards_empty_table IS 'Support function of pdr_backup';

-- What had been dropped before the dump was written as a bare number, or as "-".
CREATE FUNCTION pdr_restored_id(name text, kind text) RETURNS oid LANGUAGE sql STABLE
  RETURN coalesce(CASE WHEN name ~ '^[0-9-]' THEN NULL
                       WHEN kind = 'role' THEN pg_catalog.to_regrole(name)::oid
                       ELSE pg_catalog.to_regclass(name)::oid END, 0);
COMMENT ON FUNCTION pdr_restored_id IS 'Support function of pdr_backup';
