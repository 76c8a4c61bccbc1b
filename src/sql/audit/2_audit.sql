CREATE TYPE pdr_audit_finding AS (
  priority bigint, key text, column_name text, value text, score float8, likely_error boolean,
  kind text, expected text, suggestion text, because text[], message text
);
COMMENT ON TYPE pdr_audit_finding IS 'A suspect cell or column, and why it is suspect';

CREATE FUNCTION pdr_audit(
  source regclass, key text DEFAULT NULL, columns text[] DEFAULT NULL, exclude text[] DEFAULT NULL,
  rules text[] DEFAULT NULL, settings jsonb DEFAULT NULL, top bigint DEFAULT NULL
) RETURNS SETOF pdr_audit_finding AS 'MODULE_PATHNAME' LANGUAGE c STABLE COST 10000;
COMMENT ON FUNCTION pdr_audit IS 'The cells of a table that are probably wrong, worst first';

CREATE FUNCTION pdr_audit_rows(
  source regclass, key text DEFAULT NULL, columns text[] DEFAULT NULL, exclude text[] DEFAULT NULL,
  rules text[] DEFAULT NULL, settings jsonb DEFAULT NULL, top bigint DEFAULT NULL
) RETURNS TABLE (
  priority bigint, key text, score float8, columns text[], message text, likely_error boolean
) AS 'MODULE_PATHNAME' LANGUAGE c STABLE COST 10000;
COMMENT ON FUNCTION pdr_audit_rows IS 'Every row of a table with its worst score, worst first';

CREATE FUNCTION pdr_audit_fit(
  source regclass, key text DEFAULT NULL, columns text[] DEFAULT NULL, exclude text[] DEFAULT NULL,
  rules text[] DEFAULT NULL, settings jsonb DEFAULT NULL
) RETURNS pdr_table_model AS 'MODULE_PATHNAME' LANGUAGE c STABLE COST 10000;
COMMENT ON FUNCTION pdr_audit_fit IS 'Fits a model of a whole table that can be stored';

-- Stable, because values are printed under the session's settings. The cost makes workers worth
-- their while, although the planner expects a finding from every row.
CREATE FUNCTION pdr_audit_row(model pdr_table_model, "row" record) RETURNS SETOF pdr_audit_finding
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE COST 150 ROWS 1;
COMMENT ON FUNCTION pdr_audit_row IS 'The likely errors of one row under a model';

CREATE FUNCTION pdr_audit_columns(model pdr_table_model) RETURNS TABLE (
  column_name text, type text, read_as text, predictors text[], explained float8, skipped text
) AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 20;
COMMENT ON FUNCTION pdr_audit_columns
  IS 'How a model reads each column and what predicts it, or why it is skipped';
