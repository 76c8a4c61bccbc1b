CREATE FUNCTION pdr_group_combine(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION pdr_group_serialize(internal) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_group_deserialize(bytea, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION mpr_interval_final(internal) RETURNS nummultirange
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- for number in {float8} {real} {bigint} {numeric}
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

-- for number in {float8} {real}
CREATE FUNCTION mpr_contains(mpr nummultirange, x @number@) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION mpr_contains(nummultirange, @number@)
  IS 'Whether a value lies in a Most Probable Range';
-- end

-- for answer in {density} {rank}
-- for at in {float8} {real}
-- for rest in {} {, options pdr_options}
CREATE FUNCTION pdr_@answer@_final(internal, at @at@@rest@) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
-- for number in {float8} {real} {bigint} {numeric}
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
