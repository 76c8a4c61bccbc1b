-- for number in {float8} {real} {bigint} {numeric}
-- for other in {float8} {real} {bigint} {numeric}
CREATE FUNCTION pdr_rank_given(x @number@, given @other@, options pdr_options DEFAULT '')
  RETURNS float8
  AS 'MODULE_PATHNAME', 'pdr_rank_given_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_rank_given(@number@, @other@, pdr_options)
  IS 'The rank of this row''s value among the rows with a similar "given"';

CREATE FUNCTION pdr_flag_given(
  x @number@, given @other@, level float8 DEFAULT 0.05, options pdr_options DEFAULT ''
) RETURNS boolean
  AS 'MODULE_PATHNAME', 'pdr_flag_given_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_flag_given(@number@, @other@, float8, pdr_options)
  IS 'Whether this row''s value is an outlier among the rows with a similar "given"';
-- end
-- end
