CREATE FUNCTION pdr_category_rank(category text) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_category_rank
  IS 'The smallest level at which this row''s category is rare in its partition';

CREATE FUNCTION pdr_category_flag(category text, level float8 DEFAULT 0.05) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_category_flag
  IS 'Whether this row''s category is among the rarest of its partition';

CREATE FUNCTION mpr_categories_combine(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION mpr_categories_serialize(internal) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION mpr_categories_final(internal) RETURNS text[]
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- for rest in {} {, fraction float8}
CREATE FUNCTION mpr_categories_add(internal, category text@rest@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE mpr_categories(category text@rest@) (
  STYPE = internal, SSPACE = 1024, SFUNC = mpr_categories_add, FINALFUNC = mpr_categories_final,
  COMBINEFUNC = mpr_categories_combine, SERIALFUNC = mpr_categories_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE mpr_categories(category text@rest@)
  IS 'The commonest categories that together hold a fraction of the rows';
-- end
