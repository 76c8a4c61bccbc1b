-- for answer in {density} {rank}
CREATE FUNCTION pdr_@answer@(xy point, options pdr_options DEFAULT '') RETURNS float8
  AS 'MODULE_PATHNAME', 'pdr_point_@answer@_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_@answer@(point, pdr_options)
  IS 'The joint @answer@ of this row''s point in its partition';
-- end

CREATE FUNCTION pdr_flag(xy point, level float8 DEFAULT 0.05, options pdr_options DEFAULT '')
  RETURNS boolean
  AS 'MODULE_PATHNAME', 'pdr_point_flag_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_flag(point, float8, pdr_options)
  IS 'Whether this row''s point is among the least probable of its partition';
