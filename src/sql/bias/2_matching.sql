-- for number in {float8} {real} {bigint} {numeric}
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

-- for number in {float8} {real}
-- for rest in {} {, max_weight float8}
CREATE FUNCTION pdr_match_weight(sample_model pdr_model, target_model pdr_model, x @number@@rest@)
  RETURNS float8 AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION pdr_match_weight(pdr_model, pdr_model, @number@@rest@)
  IS 'The weight of a value that makes a sample stand for a target';
-- end
-- end
