CREATE TYPE pdr_options;

CREATE FUNCTION pdr_options_in(cstring) RETURNS pdr_options
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_options_out(pdr_options) RETURNS cstring
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_options_recv(internal) RETURNS pdr_options
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_options_send(pdr_options) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE pdr_options (
  INPUT = pdr_options_in, OUTPUT = pdr_options_out,
  RECEIVE = pdr_options_recv, SEND = pdr_options_send,
  STORAGE = main
);
COMMENT ON TYPE pdr_options IS 'The settings of a fit; build one with pdr_options(...)';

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

-- The dump of an updated database may name it.
CREATE FUNCTION pdr_options_0_1(
  bandwidth float8 DEFAULT NULL, adjust float8 DEFAULT NULL, lower_limit float8 DEFAULT NULL,
  upper_limit float8 DEFAULT NULL, scale text DEFAULT NULL, selector text DEFAULT NULL,
  kernel text DEFAULT NULL, adaptive text DEFAULT NULL, k float8 DEFAULT NULL,
  discrete boolean DEFAULT NULL, period float8 DEFAULT NULL, bandwidth_y float8 DEFAULT NULL
) RETURNS pdr_options
  AS 'MODULE_PATHNAME', 'pdr_options_make' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_options_0_1 IS 'pdr_options for views that were made with release 0.1';

CREATE FUNCTION pdr_options_eq(pdr_options, pdr_options) RETURNS boolean
  AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION pdr_options_eq IS 'Whether two sets of options print the same';
