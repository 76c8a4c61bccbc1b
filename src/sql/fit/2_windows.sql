-- Bigint and numeric arrive as they are, so that a fit can tell when rounding has merged them.
-- for number in {float8} {real} {bigint} {numeric}
CREATE FUNCTION pdr_density(x @number@, options pdr_options DEFAULT '') RETURNS float8
  AS 'MODULE_PATHNAME', 'pdr_density_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_density(@number@, pdr_options)
  IS 'The probability density of this row''s value in its partition';

CREATE FUNCTION pdr_rank(x @number@, options pdr_options DEFAULT '') RETURNS float8
  AS 'MODULE_PATHNAME', 'pdr_rank_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_rank(@number@, pdr_options)
  IS 'The smallest level at which this row''s value is an outlier in its partition';

CREATE FUNCTION pdr_flag(x @number@, level float8 DEFAULT 0.05, options pdr_options DEFAULT '')
  RETURNS boolean
  AS 'MODULE_PATHNAME', 'pdr_flag_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_flag(@number@, float8, pdr_options)
  IS 'Whether this row''s value is among the least probable of its partition';
-- end
