-- A function cannot gain an argument, and an overload would make every call ambiguous. So users'
-- views keep the old one under another name.
ALTER FUNCTION pdr_options RENAME TO pdr_options_0_1;
COMMENT ON FUNCTION pdr_options_0_1 IS 'pdr_options for views that were made with release 0.1';

CREATE FUNCTION pdr_options(
  bandwidth float8 DEFAULT NULL,
  adjust float8 DEFAULT NULL,
  lower_limit float8 DEFAULT NULL,
  upper_limit float8 DEFAULT NULL,
  scale text DEFAULT NULL,
  selector text DEFAULT NULL,
  kernel text DEFAULT NULL,
  adaptive text DEFAULT NULL,
  k float8 DEFAULT NULL,
  discrete boolean DEFAULT NULL,
  period float8 DEFAULT NULL,
  bandwidth_y float8 DEFAULT NULL,
  period_y float8 DEFAULT NULL
) RETURNS pdr_options
  AS 'MODULE_PATHNAME', 'pdr_options_make' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_options IS 'Builds the settings of a fit from named arguments';
