-- for answer in {density} {rank}
CREATE FUNCTION pdr_@answer@(model pdr_model2d, xy point) RETURNS float8
  AS 'MODULE_PATHNAME', 'pdr_model2d_@answer@' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION pdr_@answer@(pdr_model2d, point) IS 'The joint @answer@ of a point under a model';
-- end

CREATE FUNCTION pdr_flag(model pdr_model2d, xy point, level float8 DEFAULT 0.05) RETURNS boolean
  AS 'MODULE_PATHNAME', 'pdr_model2d_flag' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION pdr_flag(pdr_model2d, point, float8)
  IS 'Whether a point is an outlier under a model';

CREATE FUNCTION mpr_region(model pdr_model2d, fraction float8 DEFAULT 0.5)
  RETURNS TABLE (outline polygon, is_hole boolean)
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 5;
COMMENT ON FUNCTION mpr_region IS 'The outlines of the smallest area that holds a fraction of the rows';

-- Not an overload of pdr_summary, which could then take no untyped parameter.
CREATE FUNCTION pdr_summary2d(
  model pdr_model2d, OUT n bigint, OUT n_invalid bigint, OUT n_distinct bigint,
  OUT bandwidth float8, OUT bandwidth_y float8, OUT options pdr_options
) AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION pdr_summary2d IS 'The counts, bandwidths and options of a model of two columns';
