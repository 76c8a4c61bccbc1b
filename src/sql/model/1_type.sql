CREATE TYPE pdr_model;

CREATE FUNCTION pdr_model_in(cstring) RETURNS pdr_model
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_model_out(pdr_model) RETURNS cstring
  AS 'MODULE_PATHNAME', 'pdr_stored_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_model_recv(internal) RETURNS pdr_model
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_model_send(pdr_model) RETURNS bytea
  AS 'MODULE_PATHNAME', 'pdr_stored_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Not compressed: the bytes are packed already, and the header must be readable on its own.
-- In the numeric category, so that PostgreSQL reads the untyped parameter of
-- pdr_rank($1) WITHIN GROUP (...) as a float8, and does not call it ambiguous.
CREATE TYPE pdr_model (
  INPUT = pdr_model_in, OUTPUT = pdr_model_out, RECEIVE = pdr_model_recv, SEND = pdr_model_send,
  STORAGE = external, CATEGORY = 'N'
);
COMMENT ON TYPE pdr_model IS 'A fitted column. It holds the values, and is as sensitive as they are';

CREATE FUNCTION pdr_model_eq(pdr_model, pdr_model) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION pdr_model_eq IS 'Whether two models have the same values, counts and options';

CREATE FUNCTION pdr_fit_final(internal) RETURNS pdr_model
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- for number in {float8} {real} {bigint} {numeric}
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

CREATE FUNCTION pdr_model_combine(pdr_model, pdr_model) RETURNS pdr_model
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
CREATE FUNCTION pdr_merge_final(pdr_model) RETURNS pdr_model
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE AGGREGATE pdr_merge(model pdr_model) (
  STYPE = pdr_model, SSPACE = 8192, SFUNC = pdr_model_combine, COMBINEFUNC = pdr_model_combine,
  FINALFUNC = pdr_merge_final, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pdr_merge(pdr_model) IS 'The model of all the parts'' rows together';
