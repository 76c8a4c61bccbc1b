-- for number in {float8} {real}
-- for answer in {density} {rank}
CREATE FUNCTION pdr_@answer@(model pdr_model, x @number@) RETURNS float8
  AS 'MODULE_PATHNAME', 'pdr_model_@answer@' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION pdr_@answer@(pdr_model, @number@) IS 'The @answer@ of a value under a model';
-- end

CREATE FUNCTION pdr_flag(model pdr_model, x @number@, level float8 DEFAULT 0.05) RETURNS boolean
  AS 'MODULE_PATHNAME', 'pdr_model_flag' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION pdr_flag(pdr_model, @number@, float8)
  IS 'Whether a value is an outlier under a model';
-- end

CREATE FUNCTION mpr_interval(model pdr_model, fraction float8 DEFAULT 0.5) RETURNS nummultirange
  AS 'MODULE_PATHNAME', 'pdr_model_interval' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION mpr_interval(pdr_model, float8) IS 'The Most Probable Range of a model';

CREATE FUNCTION pdr_bounds(model pdr_model, level float8 DEFAULT 0.05, OUT low float8, OUT high float8)
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION pdr_bounds IS 'The flagged values nearest the bulk, on either side';

CREATE FUNCTION pdr_bandwidth(model pdr_model) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION pdr_bandwidth(pdr_model) IS 'The bandwidth of a model';

CREATE FUNCTION pdr_model_options(model pdr_model) RETURNS pdr_options
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION pdr_model_options(pdr_model) IS 'The options that a model was fitted with';

CREATE FUNCTION pdr_summary(
  model pdr_model,
  OUT n bigint, OUT n_invalid bigint, OUT n_distinct bigint, OUT bandwidth float8,
  OUT min float8, OUT max float8, OUT mean float8, OUT sd float8,
  OUT skewness float8, OUT kurtosis float8, OUT q1 float8, OUT median float8, OUT q3 float8,
  OUT mode float8, OUT mpr50 nummultirange, OUT mpr95 nummultirange,
  OUT low_5 float8, OUT high_5 float8, OUT low_1 float8, OUT high_1 float8
) AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION pdr_summary IS 'The counts, moments, quartiles, ranges and boundaries of a model';

CREATE FUNCTION pdr_curve(model pdr_model, points int DEFAULT 512)
  RETURNS TABLE (x float8, density float8, rank float8)
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 512;
COMMENT ON FUNCTION pdr_curve IS 'Points of a model''s density, for plotting';

CREATE FUNCTION pdr_clusters(model pdr_model, level float8 DEFAULT 0.05)
  RETURNS TABLE (range numrange, n bigint, share float8, peak float8)
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 5;
COMMENT ON FUNCTION pdr_clusters IS 'Each run of unflagged values, islands in a tail included';
