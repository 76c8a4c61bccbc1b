-- Every role may use these tables, and row-level security shows it only the watches of roles
-- whose rights it has. Columns that say who and when are left out of the grants.
CREATE TABLE pdr_watches (
  id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text COLLATE "C" NOT NULL UNIQUE,
  owner regrole NOT NULL DEFAULT pg_catalog.quote_ident(current_user)::regrole,
  source regclass NOT NULL,
  key text NOT NULL,
  value text NOT NULL,
  group_by text,
  given text,
  level float8 NOT NULL CHECK (level > 0 AND level < 0.5),
  options pdr_options,
  missing float8[],
  guard text NOT NULL DEFAULT 'off' CHECK (guard IN ('off', 'warn', 'record', 'reject')),
  show_figures boolean NOT NULL DEFAULT false,
  guard_paused boolean NOT NULL DEFAULT false,
  refreshed_at timestamptz,
  search_path text NOT NULL,
  source_name text NOT NULL
);
COMMENT ON TABLE pdr_watches IS 'The watches that this role may use';

CREATE TABLE pdr_watch_models (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  watch_id int NOT NULL,
  whole boolean NOT NULL,
  grp text COLLATE "C",
  n bigint NOT NULL,
  model pdr_model,
  model2d pdr_model2d  -- instead, for a watch with a given
);
CREATE INDEX ON pdr_watch_models (watch_id, grp);
COMMENT ON TABLE pdr_watch_models
  IS 'Each watch''s models, of the whole column and of each group that is large enough';

-- A refresh moves most ranks a little, so each page has room for a new version of its rows.
CREATE TABLE pdr_watch_findings (
  watch_id int NOT NULL,
  key text COLLATE "C" NOT NULL,
  grp text,
  value float8 NOT NULL,
  reason text NOT NULL,
  side text,
  rank float8,
  mpr50 nummultirange,
  mpr95 nummultirange,
  suggestion float8,
  distance float8,
  given float8,
  found_at timestamptz NOT NULL DEFAULT pg_catalog.statement_timestamp(),
  priority bigint,
  same_value bigint,
  resolved_at timestamptz,
  reopened boolean NOT NULL DEFAULT false,
  PRIMARY KEY (watch_id, key)
) WITH (fillfactor = 45);
COMMENT ON TABLE pdr_watch_findings IS 'What refreshes have found. Read it through pdr_findings';

-- Apart from the findings, so that a writer to the source never waits for a refresh.
CREATE TABLE pdr_watch_intake (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  LIKE pdr_watch_findings INCLUDING DEFAULTS
);
CREATE INDEX ON pdr_watch_intake (watch_id, key);
COMMENT ON TABLE pdr_watch_intake
  IS 'What guards have recorded since the last refresh. Read it through pdr_findings';

-- These two go by the watch's owner and name, and outlive it. Nothing changes a review.
CREATE TABLE pdr_reviews (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  watch text COLLATE "C" NOT NULL,
  owner regrole NOT NULL,
  key text COLLATE "C" NOT NULL,
  value float8 NOT NULL,
  verdict text NOT NULL CHECK (verdict IN ('error', 'genuine')),
  note text,
  reviewed_by text NOT NULL DEFAULT current_user,
  login text NOT NULL DEFAULT session_user,
  reviewed_at timestamptz NOT NULL DEFAULT pg_catalog.clock_timestamp()
);
CREATE INDEX ON pdr_reviews (watch, key);
COMMENT ON TABLE pdr_reviews IS 'Every verdict ever given: on which value, by whom and when';

CREATE TABLE pdr_runs (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  watch text COLLATE "C" NOT NULL,
  owner regrole NOT NULL,
  started_at timestamptz NOT NULL,
  duration interval NOT NULL,
  run_by text NOT NULL DEFAULT current_user,
  n_rows bigint,
  n_findings bigint,
  n_new bigint,
  n_resolved bigint,
  new_keys text[],
  resolved_keys text[],
  error text
);
CREATE INDEX ON pdr_runs (watch, id);
COMMENT ON TABLE pdr_runs
  IS 'Each refresh of a watch: what was new and what was resolved, or its error';

ALTER TABLE pdr_watches ENABLE ROW LEVEL SECURITY;
CREATE POLICY members ON pdr_watches USING (pg_catalog.pg_has_role(owner, 'USAGE'));
CREATE POLICY author ON pdr_watches AS RESTRICTIVE FOR INSERT
  WITH CHECK (pg_catalog.pg_get_userbyid(owner) = current_user);
GRANT SELECT, DELETE, UPDATE (guard, show_figures, guard_paused, refreshed_at),
      INSERT (name, source, key, value, group_by, given, level, options, missing, search_path,
              source_name)
  ON pdr_watches TO PUBLIC;

-- for part in {models} {findings} {intake}
ALTER TABLE pdr_watch_@part@ ENABLE ROW LEVEL SECURITY;
CREATE POLICY members ON pdr_watch_@part@ USING (watch_id IN (SELECT id FROM pdr_watches));
GRANT SELECT, INSERT, UPDATE, DELETE ON pdr_watch_@part@ TO PUBLIC;
-- end

-- for history in {reviews} {runs}
ALTER TABLE pdr_@history@ ENABLE ROW LEVEL SECURITY;
CREATE POLICY readers ON pdr_@history@ FOR SELECT USING (pg_catalog.pg_has_role(owner, 'USAGE'));
CREATE POLICY writers ON pdr_@history@ FOR INSERT WITH CHECK (pg_catalog.pg_has_role(owner, 'USAGE'));
-- end
CREATE POLICY pruners ON pdr_runs FOR DELETE USING (pg_catalog.pg_has_role(owner, 'USAGE'));
GRANT SELECT, INSERT (watch, owner, key, value, verdict, note) ON pdr_reviews TO PUBLIC;
GRANT SELECT, DELETE,
      INSERT (watch, owner, started_at, duration, n_rows, n_findings, n_new, n_resolved, new_keys,
              resolved_keys, error)
  ON pdr_runs TO PUBLIC;

CREATE FUNCTION pdr_watches_changed() RETURNS trigger AS 'MODULE_PATHNAME' LANGUAGE c;
COMMENT ON FUNCTION pdr_watches_changed
  IS 'Tells the guards of every session to read their watches again';
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON pdr_watches
  EXECUTE FUNCTION pdr_watches_changed();
ALTER TABLE pdr_watches ENABLE ALWAYS TRIGGER changed;

-- A status is worked out from the reviews and never stored, so no refresh can overwrite one.
-- 'genuine' holds for its key and value for good; an 'error' that was fixed and returns is open.
CREATE VIEW pdr_findings WITH (security_barrier) AS
SELECT w.name AS watch, f.priority, f.key, f.grp, f.value, f.reason, f.side, f.rank, f.same_value,
       f.mpr50, f.mpr95, f.suggestion, f.distance, f.given,
       CASE WHEN f.resolved_at IS NOT NULL THEN 'resolved' ELSE coalesce(r.verdict, 'open') END
         AS status,
       r.note, r.reviewed_by, r.reviewed_at, f.found_at, f.resolved_at
FROM pdr_watches w
JOIN (
  SELECT * FROM pdr_watch_findings f
  WHERE NOT EXISTS (SELECT FROM pdr_watch_intake i
                    WHERE (i.watch_id, i.key) = (f.watch_id, f.key)
                      AND (i.value <> f.value OR f.resolved_at IS NOT NULL))
  UNION ALL
  SELECT watch_id, key, grp, value, reason, side, rank, mpr50, mpr95, suggestion, distance, given,
         found_at, priority, same_value, resolved_at, true
  FROM pdr_watch_intake i
  WHERE NOT EXISTS (SELECT FROM pdr_watch_intake later
                    WHERE (later.watch_id, later.key) = (i.watch_id, i.key) AND later.id > i.id)
    AND NOT EXISTS (SELECT FROM pdr_watch_findings f
                    WHERE (f.watch_id, f.key) = (i.watch_id, i.key) AND f.resolved_at IS NULL
                      AND NOT EXISTS (SELECT FROM pdr_watch_intake other
                                      WHERE (other.watch_id, other.key) = (f.watch_id, f.key)
                                        AND other.value <> f.value))
) f ON f.watch_id = w.id
LEFT JOIN LATERAL (
  SELECT * FROM pdr_reviews r
  WHERE (r.watch, r.owner, r.key, r.value) = (w.name, w.owner, f.key, f.value)
  ORDER BY r.id DESC LIMIT 1
) r ON r.verdict = 'genuine' OR NOT f.reopened OR r.reviewed_at >= f.found_at
WHERE pg_catalog.pg_has_role(w.owner, 'USAGE');
COMMENT ON VIEW pdr_findings
  IS 'The findings of the watches that this role may use, with their verdicts';
GRANT SELECT ON pdr_findings TO PUBLIC;
