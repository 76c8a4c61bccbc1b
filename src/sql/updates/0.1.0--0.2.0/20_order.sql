-- ALTER OPERATOR can say this only from PostgreSQL 17 on.
UPDATE pg_catalog.pg_operator SET oprcanhash = true, oprcanmerge = true
WHERE oid = ANY (ARRAY['=(pdr_options, pdr_options)', '=(pdr_model, pdr_model)',
                       '=(pdr_model2d, pdr_model2d)']::pg_catalog.regoperator[]::pg_catalog.oid[]);

-- Operator classes, for DISTINCT, GROUP BY, joins, indexes and logical replication. The order is
-- that of the bytes, and has no other meaning.
-- for test in {lt} {le} {gt} {ge}
CREATE FUNCTION pdr_model_@test@(pdr_model, pdr_model) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
-- for type in {pdr_options} {pdr_model2d}
CREATE FUNCTION @type@_@test@(@type@, @type@) RETURNS boolean
  AS 'bytea@test@' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
-- end
-- end

CREATE FUNCTION pdr_model_cmp(pdr_model, pdr_model) RETURNS int
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_model_hash(pdr_model) RETURNS int
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
-- for type in {pdr_options} {pdr_model2d}
CREATE FUNCTION @type@_cmp(@type@, @type@) RETURNS int
  AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION @type@_hash(@type@) RETURNS int
  AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
-- end

-- for type in {pdr_options} {pdr_model} {pdr_model2d}
CREATE OPERATOR < (
  FUNCTION = @type@_lt, LEFTARG = @type@, RIGHTARG = @type@, COMMUTATOR = >, NEGATOR = >=,
  RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
CREATE OPERATOR <= (
  FUNCTION = @type@_le, LEFTARG = @type@, RIGHTARG = @type@, COMMUTATOR = >=, NEGATOR = >,
  RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
CREATE OPERATOR > (
  FUNCTION = @type@_gt, LEFTARG = @type@, RIGHTARG = @type@, COMMUTATOR = <, NEGATOR = <=,
  RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
CREATE OPERATOR >= (
  FUNCTION = @type@_ge, LEFTARG = @type@, RIGHTARG = @type@, COMMUTATOR = <=, NEGATOR = <,
  RESTRICT = scalargesel, JOIN = scalargejoinsel
);
CREATE OPERATOR CLASS @type@_ops DEFAULT FOR TYPE @type@ USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 @type@_cmp(@type@, @type@);
CREATE OPERATOR CLASS @type@_ops DEFAULT FOR TYPE @type@ USING hash AS
  OPERATOR 1 =, FUNCTION 1 @type@_hash(@type@);
-- for part in {lt} {le} {gt} {ge} {cmp} {hash}
COMMENT ON FUNCTION @type@_@part@ IS 'Support function of @type@_ops';
-- end
-- end
