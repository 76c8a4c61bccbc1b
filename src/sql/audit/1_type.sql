CREATE TYPE pdr_table_model;

CREATE FUNCTION pdr_table_model_in(cstring) RETURNS pdr_table_model
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_table_model_out(pdr_table_model) RETURNS cstring
  AS 'MODULE_PATHNAME', 'pdr_stored_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_table_model_recv(internal) RETURNS pdr_table_model
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_table_model_send(pdr_table_model) RETURNS bytea
  AS 'MODULE_PATHNAME', 'pdr_stored_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Not compressed, so that the header can be read on its own.
CREATE TYPE pdr_table_model (
  INPUT = pdr_table_model_in, OUTPUT = pdr_table_model_out,
  RECEIVE = pdr_table_model_recv, SEND = pdr_table_model_send, STORAGE = external
);
COMMENT ON TYPE pdr_table_model
  IS 'What an audit learnt of a table. It holds some of the values, and is as sensitive as they are';

-- This lends it the operators and operator classes of bytea, as text lends varchar its own.
CREATE CAST (pdr_table_model AS bytea) WITHOUT FUNCTION AS IMPLICIT;
