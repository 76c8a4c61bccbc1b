-- Overloads that see a bigint or a numeric before it is rounded.
-- for number in {bigint} {numeric}
CREATE FUNCTION pdr_ranksum_add(internal, x @number@, in_sample boolean) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE pdr_ranksum(x @number@, in_sample boolean) (
  STYPE = internal, SSPACE = 1024, SFUNC = pdr_ranksum_add, FINALFUNC = pdr_ranksum_final,
  COMBINEFUNC = pdr_ranksum_combine, SERIALFUNC = pdr_ranksum_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pdr_ranksum(@number@, boolean)
  IS 'Rank tests, and the Kolmogorov-Smirnov distance, of the rows in a sample against the others';
-- end

-- for number in {bigint} {numeric}
CREATE FUNCTION pdr_match(x @number@, target_model pdr_model, size bigint, seed bigint DEFAULT 0)
  RETURNS boolean
  AS 'MODULE_PATHNAME', 'pdr_match_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_match(@number@, pdr_model, bigint, bigint)
  IS 'Whether this row is among those drawn from its partition to be distributed like a target';

CREATE FUNCTION pdr_match(x @number@, cluster text, target_model pdr_model, size bigint,
                          seed bigint DEFAULT 0) RETURNS boolean
  AS 'MODULE_PATHNAME', 'pdr_match_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_match(@number@, text, pdr_model, bigint, bigint)
  IS 'Whether this row is among those drawn to be distributed like a target, at most one from each cluster';
-- end
