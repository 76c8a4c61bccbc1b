-- for type in {pdr_options} {pdr_model} {pdr_model2d}
CREATE OPERATOR = (
  FUNCTION = @type@_eq, LEFTARG = @type@, RIGHTARG = @type@, COMMUTATOR = =,
  RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);

CREATE FUNCTION @type@_ne(@type@, @type@) RETURNS boolean LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN NOT @type@_eq($1, $2);
COMMENT ON FUNCTION @type@_ne IS 'The opposite of =';
CREATE OPERATOR <> (
  FUNCTION = @type@_ne, LEFTARG = @type@, RIGHTARG = @type@, COMMUTATOR = <>, NEGATOR = =,
  RESTRICT = neqsel, JOIN = neqjoinsel
);
-- end
