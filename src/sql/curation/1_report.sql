CREATE FUNCTION pdr_report(
  source regclass, key text, value text, group_by text DEFAULT NULL, level float8 DEFAULT 0.05,
  options pdr_options DEFAULT NULL, missing float8[] DEFAULT NULL, given text DEFAULT NULL
) RETURNS TABLE (
  priority bigint, key text, grp text, value float8, reason text, side text, rank float8,
  same_value bigint, mpr50 nummultirange, mpr95 nummultirange, suggestion float8, distance float8,
  given float8
) AS 'MODULE_PATHNAME' LANGUAGE c STABLE COST 10000;
COMMENT ON FUNCTION pdr_report IS 'The rows of a table that deserve a look, worst first';
