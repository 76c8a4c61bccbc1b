-- for answer in {density} {rank}
CREATE FUNCTION pdr_@answer@(model pdr_model2d, xy point) RETURNS float8
  AS 'MODULE_PATHNAME', 'pdr_model2d_@answer@' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION pdr_@answer@(pdr_model2d, point) IS 'The joint @answer@ of a point under a model';
-- end

CREATE FUNCTION pdr_flag(model pdr_model2d, xy point, level float8 DEFAULT 0.05) RETURNS boolean
  AS 'MODULE_PATHNAME', 'pdr_model2d_flag' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION pdr_flag(pdr_model2d, point, float8)
  IS 'Whether a point is an outlier under a model';

-- for other in {float8} {real}
-- for number in {float8} {real}
CREATE FUNCTION pdr_rank_given(model pdr_model2d, x @number@, given @other@) RETURNS float8
  AS 'MODULE_PATHNAME', 'pdr_model2d_rank_given' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION pdr_rank_given(pdr_model2d, @number@, @other@)
  IS 'The rank of a value among a model''s rows with a similar "given"';

CREATE FUNCTION pdr_flag_given(
  model pdr_model2d, x @number@, given @other@, level float8 DEFAULT 0.05
) RETURNS boolean
  AS 'MODULE_PATHNAME', 'pdr_model2d_flag_given' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION pdr_flag_given(pdr_model2d, @number@, @other@, float8)
  IS 'Whether a value is an outlier among a model''s rows with a similar "given"';
-- end

CREATE FUNCTION mpr_interval_given(model pdr_model2d, given @other@, fraction float8 DEFAULT 0.5)
  RETURNS nummultirange
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION mpr_interval_given(pdr_model2d, @other@, float8)
  IS 'The Most Probable Range of the first column where the second is near "given"';
-- end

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
