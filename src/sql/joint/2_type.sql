CREATE TYPE pdr_model2d;

CREATE FUNCTION pdr_model2d_in(cstring) RETURNS pdr_model2d
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_model2d_out(pdr_model2d) RETURNS cstring
  AS 'MODULE_PATHNAME', 'pdr_stored_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_model2d_recv(internal) RETURNS pdr_model2d
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_model2d_send(pdr_model2d) RETURNS bytea
  AS 'MODULE_PATHNAME', 'pdr_stored_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Stored and categorised as pdr_model is, and for the same reasons.
CREATE TYPE pdr_model2d (
  INPUT = pdr_model2d_in, OUTPUT = pdr_model2d_out,
  RECEIVE = pdr_model2d_recv, SEND = pdr_model2d_send, STORAGE = external, CATEGORY = 'N'
);
COMMENT ON TYPE pdr_model2d
  IS 'Two fitted columns. It holds the points, and is as sensitive as they are';

CREATE FUNCTION pdr_model2d_eq(pdr_model2d, pdr_model2d) RETURNS boolean
  AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION pdr_model2d_eq IS 'Whether two models have the same points, counts and options';

CREATE FUNCTION pdr_points_combine(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION pdr_points_serialize(internal) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_points_final(internal) RETURNS pdr_model2d
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- for rest in {} {, options pdr_options}
CREATE FUNCTION pdr_points_add(internal, xy point@rest@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE pdr_fit(xy point@rest@) (
  STYPE = internal, SSPACE = 2048, SFUNC = pdr_points_add, FINALFUNC = pdr_points_final,
  COMBINEFUNC = pdr_points_combine, SERIALFUNC = pdr_points_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pdr_fit(xy point@rest@) IS 'Fits a model of two columns that can be stored';
-- end

CREATE FUNCTION pdr_model2d_combine(pdr_model2d, pdr_model2d) RETURNS pdr_model2d
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
CREATE FUNCTION pdr_model2d_merge_final(pdr_model2d) RETURNS pdr_model2d
  AS 'MODULE_PATHNAME', 'pdr_merge_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE AGGREGATE pdr_merge(model pdr_model2d) (
  STYPE = pdr_model2d, SSPACE = 8192, SFUNC = pdr_model2d_combine,
  COMBINEFUNC = pdr_model2d_combine, FINALFUNC = pdr_model2d_merge_final, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pdr_merge(pdr_model2d) IS 'The model of all the parts'' rows together';
