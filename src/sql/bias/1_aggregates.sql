-- for state in {pdr_ranksum} {pdr_spearman} {msa} {contact_precision}
CREATE FUNCTION @state@_combine(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION @state@_serialize(internal) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
-- end

-- for name in {pdr_spearman} {msa_entropy} {msa_neff} {contact_precision}
CREATE FUNCTION @name@_final(internal) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
-- end

CREATE TYPE pdr_ranksum_result AS (
  n_sample bigint, n_other bigint, median_sample float8, median_other float8,
  auc float8, z float8, p float8, log10_p float8
);
COMMENT ON TYPE pdr_ranksum_result IS 'The result of pdr_ranksum';
CREATE FUNCTION pdr_ranksum_final(internal) RETURNS pdr_ranksum_result
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- for number in {float8} {real}
CREATE FUNCTION pdr_ranksum_add(internal, x @number@, in_sample boolean) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE pdr_ranksum(x @number@, in_sample boolean) (
  STYPE = internal, SSPACE = 1024, SFUNC = pdr_ranksum_add, FINALFUNC = pdr_ranksum_final,
  COMBINEFUNC = pdr_ranksum_combine, SERIALFUNC = pdr_ranksum_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pdr_ranksum(@number@, boolean)
  IS 'Wilcoxon''s rank-sum test of the rows in a sample against the others';
-- end

CREATE FUNCTION pdr_spearman_add(internal, x float8, y float8) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE pdr_spearman(x float8, y float8) (
  STYPE = internal, SSPACE = 1024, SFUNC = pdr_spearman_add, FINALFUNC = pdr_spearman_final,
  COMBINEFUNC = pdr_spearman_combine, SERIALFUNC = pdr_spearman_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pdr_spearman(float8, float8) IS 'Spearman''s rank correlation';

-- for rest in {} {, method text}
CREATE FUNCTION msa_add(internal, sequence text@rest@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
CREATE AGGREGATE msa_neff(sequence text@rest@) (
  STYPE = internal, SSPACE = 16384, SFUNC = msa_add, FINALFUNC = msa_neff_final,
  COMBINEFUNC = msa_combine, SERIALFUNC = msa_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE msa_neff(sequence text@rest@)
  IS 'The diversity of an alignment, from 1 to 20: residues in a mean column';
-- end

CREATE AGGREGATE msa_entropy(sequence text) (
  STYPE = internal, SSPACE = 16384, SFUNC = msa_add, FINALFUNC = msa_entropy_final,
  COMBINEFUNC = msa_combine, SERIALFUNC = msa_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE msa_entropy(text) IS 'The mean entropy of an alignment''s columns, in bits';

CREATE FUNCTION contact_precision_add(internal, score float8, distance float8, separation bigint,
                                      top bigint) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE contact_precision(score float8, distance float8, separation bigint, top bigint) (
  STYPE = internal, SSPACE = 16384, SFUNC = contact_precision_add,
  FINALFUNC = contact_precision_final, COMBINEFUNC = contact_precision_combine,
  SERIALFUNC = contact_precision_serialize, DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE contact_precision(float8, float8, bigint, bigint)
  IS 'The share of the best-scored pairs of residues that are closer than 8 angstroms';
