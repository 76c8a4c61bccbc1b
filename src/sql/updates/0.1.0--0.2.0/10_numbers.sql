-- Overloads that see a bigint or a numeric before it is rounded.
-- for number in {bigint} {numeric}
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

-- for number in {bigint} {numeric}
-- for rest in {} {, fraction float8} {, fraction float8, options pdr_options}
CREATE FUNCTION pdr_group_add(internal, x @number@@rest@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE mpr_interval(x @number@@rest@) (
  STYPE = internal, SSPACE = 1024, SFUNC = pdr_group_add, FINALFUNC = mpr_interval_final,
  COMBINEFUNC = pdr_group_combine, SERIALFUNC = pdr_group_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE mpr_interval(x @number@@rest@)
  IS 'The Most Probable Range: the densest values that hold a fraction of the rows';
-- end
-- end

-- for answer in {density} {rank}
-- for at in {float8} {real}
-- for rest in {} {, options pdr_options}
-- for number in {bigint} {numeric}
CREATE AGGREGATE pdr_@answer@(at @at@@rest@ ORDER BY x @number@) (
  STYPE = internal, SSPACE = 1024, SFUNC = pdr_group_add, FINALFUNC = pdr_@answer@_final,
  FINALFUNC_MODIFY = READ_ONLY, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pdr_@answer@(at @at@@rest@ ORDER BY x @number@)
  IS 'The @answer@ that the value "at" has in each group';
-- end
-- end
-- end
-- end

-- for number in {bigint} {numeric}
-- for count in {} {, count bigint}
-- for rest in {} {, options pdr_options}
CREATE OR REPLACE FUNCTION pdr_group_add(internal, x @number@@count@@rest@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE pdr_fit(x @number@@count@@rest@) (
  STYPE = internal, SSPACE = 1024, SFUNC = pdr_group_add, FINALFUNC = pdr_fit_final,
  COMBINEFUNC = pdr_group_combine, SERIALFUNC = pdr_group_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pdr_fit(x @number@@count@@rest@) IS 'Fits a model that can be stored';
-- end
-- end
-- end

-- A count of any other type, such as a sum of bigints. A numeric overload would leave an int
-- ambiguous.
-- for number in {float8} {real} {bigint} {numeric}
-- for rest in {} {, options pdr_options}
CREATE FUNCTION pdr_group_add_counted(internal, x @number@, count float8@rest@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE pdr_fit(x @number@, count float8@rest@) (
  STYPE = internal, SSPACE = 1024, SFUNC = pdr_group_add_counted, FINALFUNC = pdr_fit_final,
  COMBINEFUNC = pdr_group_combine, SERIALFUNC = pdr_group_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pdr_fit(x @number@, count float8@rest@) IS 'Fits a model that can be stored';
-- end
-- end

-- Four of these pairs of types are there already.
-- for number in {float8} {real} {bigint} {numeric}
-- for other in {float8} {real} {bigint} {numeric}
CREATE OR REPLACE FUNCTION pdr_rank_given(x @number@, given @other@, options pdr_options DEFAULT '')
  RETURNS float8
  AS 'MODULE_PATHNAME', 'pdr_rank_given_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_rank_given(@number@, @other@, pdr_options)
  IS 'The rank of this row''s value among the rows with a similar "given"';

CREATE OR REPLACE FUNCTION pdr_flag_given(
  x @number@, given @other@, level float8 DEFAULT 0.05, options pdr_options DEFAULT ''
) RETURNS boolean
  AS 'MODULE_PATHNAME', 'pdr_flag_given_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_flag_given(@number@, @other@, float8, pdr_options)
  IS 'Whether this row''s value is an outlier among the rows with a similar "given"';
-- end
-- end
