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
