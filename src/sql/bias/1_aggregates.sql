-- for state in {pdr_ranksum} {pdr_spearman} {pdr_category_bias} {msa} {contact_precision}
CREATE FUNCTION @state@_combine(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION @state@_serialize(internal) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
-- end

-- for name in {pdr_spearman} {pdr_pearson} {msa_entropy} {msa_neff} {contact_precision}
CREATE FUNCTION @name@_final(internal) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
-- end

CREATE TYPE pdr_ranksum_result AS (
  n_sample bigint, n_other bigint, median_sample float8, median_other float8,
  auc float8, z float8, p float8, log10_p float8,
  ks float8, bm_t float8, bm_p float8, bm_log10_p float8
);
COMMENT ON TYPE pdr_ranksum_result IS 'The result of pdr_ranksum';
CREATE FUNCTION pdr_ranksum_final(internal) RETURNS pdr_ranksum_result
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- for number in {float8} {real} {bigint} {numeric}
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

-- Both correlations have one transition function, so a query with both keeps its rows once.
-- for rest in {} {, in_sample boolean}
CREATE FUNCTION pdr_spearman_add(internal, x float8, y float8@rest@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
-- for name in {spearman} {pearson}
CREATE AGGREGATE pdr_@name@(x float8, y float8@rest@) (
  STYPE = internal, SSPACE = 1024, SFUNC = pdr_spearman_add, FINALFUNC = pdr_@name@_final,
  COMBINEFUNC = pdr_spearman_combine, SERIALFUNC = pdr_spearman_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
-- end
-- end
COMMENT ON AGGREGATE pdr_spearman(float8, float8) IS 'Spearman''s rank correlation';
COMMENT ON AGGREGATE pdr_pearson(float8, float8) IS 'Pearson''s correlation';
COMMENT ON AGGREGATE pdr_spearman(float8, float8, boolean)
  IS 'Spearman''s rank correlation within a sample and within the other rows, pooled';
COMMENT ON AGGREGATE pdr_pearson(float8, float8, boolean)
  IS 'Pearson''s correlation within a sample and within the other rows, pooled';

CREATE TYPE pdr_category_bias_result AS (
  n_sample bigint, n_other bigint, distance float8, p float8, log10_p float8,
  correlation float8, pearson float8
);
COMMENT ON TYPE pdr_category_bias_result IS 'The result of pdr_category_bias';
CREATE FUNCTION pdr_category_bias_add(internal, category text, x float8, in_sample boolean)
  RETURNS internal AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION pdr_category_bias_final(internal) RETURNS pdr_category_bias_result
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE AGGREGATE pdr_category_bias(category text, x float8, in_sample boolean) (
  STYPE = internal, SSPACE = 1024, SFUNC = pdr_category_bias_add,
  FINALFUNC = pdr_category_bias_final, COMBINEFUNC = pdr_category_bias_combine,
  SERIALFUNC = pdr_category_bias_serialize, DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pdr_category_bias(text, float8, boolean)
  IS 'Whether a category differs between a sample and the other rows, and whether it goes with a value';

-- for rest in {} {, method text} {, method text, alphabet text}
CREATE FUNCTION msa_add(internal, sequence text@rest@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
CREATE AGGREGATE msa_neff(sequence text@rest@) (
  STYPE = internal, SSPACE = 16384, SFUNC = msa_add, FINALFUNC = msa_neff_final,
  COMBINEFUNC = msa_combine, SERIALFUNC = msa_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE msa_neff(sequence text@rest@)
  IS 'The diversity of an alignment, as the residues in a mean column';
-- end

CREATE AGGREGATE msa_entropy(sequence text) (
  STYPE = internal, SSPACE = 16384, SFUNC = msa_add, FINALFUNC = msa_entropy_final,
  COMBINEFUNC = msa_combine, SERIALFUNC = msa_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE msa_entropy(text) IS 'The mean entropy of an alignment''s columns, in bits';

CREATE FUNCTION msa_entropy_add(internal, sequence text, alphabet text) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
CREATE AGGREGATE msa_entropy(sequence text, alphabet text) (
  STYPE = internal, SSPACE = 16384, SFUNC = msa_entropy_add, FINALFUNC = msa_entropy_final,
  COMBINEFUNC = msa_combine, SERIALFUNC = msa_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE msa_entropy(text, text)
  IS 'The mean entropy of an alignment''s columns, in bits, for protein, RNA or DNA';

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
