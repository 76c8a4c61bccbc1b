-- Stored results keep their fields, and have NULL in the new ones. CASCADE reaches typed tables.
ALTER TYPE pdr_ranksum_result ADD ATTRIBUTE ks float8 CASCADE, ADD ATTRIBUTE bm_t float8 CASCADE,
  ADD ATTRIBUTE bm_p float8 CASCADE, ADD ATTRIBUTE bm_log10_p float8 CASCADE;
-- for number in {float8} {real}
COMMENT ON AGGREGATE pdr_ranksum(@number@, boolean)
  IS 'Rank tests, and the Kolmogorov-Smirnov distance, of the rows in a sample against the others';
-- end

CREATE FUNCTION pdr_pearson_final(internal) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION pdr_spearman_add(internal, x float8, y float8, in_sample boolean) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE pdr_spearman(x float8, y float8, in_sample boolean) (
  STYPE = internal, SSPACE = 1024, SFUNC = pdr_spearman_add, FINALFUNC = pdr_spearman_final,
  COMBINEFUNC = pdr_spearman_combine, SERIALFUNC = pdr_spearman_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
-- for rest in {} {, in_sample boolean}
CREATE AGGREGATE pdr_pearson(x float8, y float8@rest@) (
  STYPE = internal, SSPACE = 1024, SFUNC = pdr_spearman_add, FINALFUNC = pdr_pearson_final,
  COMBINEFUNC = pdr_spearman_combine, SERIALFUNC = pdr_spearman_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
-- end
COMMENT ON AGGREGATE pdr_pearson(float8, float8) IS 'Pearson''s correlation';
COMMENT ON AGGREGATE pdr_spearman(float8, float8, boolean)
  IS 'Spearman''s rank correlation within a sample and within the other rows, pooled';
COMMENT ON AGGREGATE pdr_pearson(float8, float8, boolean)
  IS 'Pearson''s correlation within a sample and within the other rows, pooled';

CREATE FUNCTION pdr_category_bias_combine(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION pdr_category_bias_serialize(internal) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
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

CREATE FUNCTION msa_add(internal, sequence text, method text, alphabet text) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
CREATE AGGREGATE msa_neff(sequence text, method text, alphabet text) (
  STYPE = internal, SSPACE = 16384, SFUNC = msa_add, FINALFUNC = msa_neff_final,
  COMBINEFUNC = msa_combine, SERIALFUNC = msa_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
-- for rest in {} {, method text} {, method text, alphabet text}
COMMENT ON AGGREGATE msa_neff(sequence text@rest@)
  IS 'The diversity of an alignment, as the residues in a mean column';
-- end
CREATE FUNCTION msa_entropy_add(internal, sequence text, alphabet text) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
CREATE AGGREGATE msa_entropy(sequence text, alphabet text) (
  STYPE = internal, SSPACE = 16384, SFUNC = msa_entropy_add, FINALFUNC = msa_entropy_final,
  COMBINEFUNC = msa_combine, SERIALFUNC = msa_serialize,
  DESERIALFUNC = pdr_group_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE msa_entropy(text, text)
  IS 'The mean entropy of an alignment''s columns, in bits, for protein, RNA or DNA';

-- for number in {float8} {real}
CREATE FUNCTION pdr_match(x @number@, cluster text, target_model pdr_model, size bigint,
                          seed bigint DEFAULT 0) RETURNS boolean
  AS 'MODULE_PATHNAME', 'pdr_match_window' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pdr_match(@number@, text, pdr_model, bigint, bigint)
  IS 'Whether this row is among those drawn to be distributed like a target, at most one from each cluster';
-- end

-- A function cannot gain columns, nor be dropped under a view. So the views keep theirs under a new
-- name, and it comes to call the new report.
ALTER FUNCTION pdr_bias_report RENAME TO pdr_bias_report_0_1;
DROP FUNCTION pdr_bias_term;

CREATE FUNCTION pdr_bias_term(source regclass, argument text, term text, allowed text,
                              OUT expression text, OUT category text)
  LANGUAGE plpgsql STABLE AS $$
DECLARE
  given pg_catalog.regtype;
BEGIN
  IF source IS NULL OR term IS NULL THEN
    RAISE null_value_not_allowed USING
      MESSAGE = pg_catalog.format('%s is NULL', CASE WHEN source IS NULL THEN 'source' ELSE argument END),
      HINT = 'Name a table or view, and give each column''s name or an expression as text.';
  END IF;
  PERFORM FROM pg_catalog.pg_attribute
  WHERE attrelid OPERATOR(pg_catalog.=) source::pg_catalog.oid AND attname OPERATOR(pg_catalog.=) term;
  -- The new line ends any comment.
  expression := pg_catalog.format(CASE WHEN FOUND THEN '%I' ELSE E'(%s\n)' END, term);
  EXECUTE pg_catalog.format('SELECT pg_catalog.pg_typeof((SELECT %s FROM %s LIMIT 0))', expression, source)
    INTO given;
  SELECT typcategory INTO category FROM pg_catalog.pg_type
  WHERE oid OPERATOR(pg_catalog.=) given::pg_catalog.oid;
  IF pg_catalog.strpos(allowed, category) OPERATOR(pg_catalog.=) 0 THEN
    RAISE datatype_mismatch USING
      MESSAGE = pg_catalog.format('%s "%s" is of type %s', argument, term, given),
      HINT = CASE WHEN allowed OPERATOR(pg_catalog.=) 'B'
                  THEN 'Give a condition that is true for the rows of the sample.'
                  WHEN allowed OPERATOR(pg_catalog.=) 'N' THEN 'Give a number, with a cast if need be.'
                  ELSE 'Give a number, or a category as text, an enum or a boolean.' END;
  END IF;
END
$$;
COMMENT ON FUNCTION pdr_bias_term IS 'Support function of pdr_bias_report';

-- A type and not OUT parameters, since a type can gain a column while views depend on it.
CREATE TYPE pdr_bias_report_row AS (
  variable text, overall boolean, stratum text, n_sample bigint, n_other bigint,
  median_sample float8, median_other float8, auc float8, z float8, p float8, log10_p float8,
  mpr_sample nummultirange, mpr_other nummultirange, correlation float8, pearson float8,
  ks float8, bm_t float8, bm_p float8, bm_log10_p float8
);
COMMENT ON TYPE pdr_bias_report_row IS 'A row of pdr_bias_report';

CREATE FUNCTION pdr_bias_report(source regclass, value text, in_sample text,
                                strata text DEFAULT NULL, confounders text[] DEFAULT NULL,
                                fraction float8 DEFAULT 0.5)
  RETURNS SETOF pdr_bias_report_row LANGUAGE plpgsql STABLE ROWS 20 AS $$
DECLARE
  -- In both queries x is the variable, v the value and s the condition. Each runs once overall and
  -- once by stratum, since GROUPING SETS would rule out parallel workers.
  of_number CONSTANT pg_catalog.text := $query$
    SELECT $1, $2, g::pg_catalog.text, coalesce((test).n_sample, 0), coalesce((test).n_other, 0),
           (test).median_sample, (test).median_other, (test).auc, (test).z, (test).p,
           (test).log10_p, mpr_sample, mpr_other, correlation, pearson,
           (test).ks, (test).bm_t, (test).bm_p, (test).bm_log10_p
    FROM (SELECT %3$s AS g, %1$s.pdr_ranksum(x, s) AS test,
                 %1$s.mpr_interval(x, $3) FILTER (WHERE s) AS mpr_sample,
                 %1$s.mpr_interval(x, $3) FILTER (WHERE NOT s) AS mpr_other,
                 %1$s.pdr_spearman(x, v, s) FILTER (WHERE $4) AS correlation,
                 %1$s.pdr_pearson(x, v, s) FILTER (WHERE $4) AS pearson
          FROM (%2$s) chosen WHERE s IS NOT NULL GROUP BY %4$s) tested
    ORDER BY tested.g$query$;
  of_category CONSTANT pg_catalog.text := $query$
    SELECT $1, $2, g::pg_catalog.text, coalesce((test).n_sample, 0), coalesce((test).n_other, 0),
           none, none, none, none, (test).p, (test).log10_p, no_range, no_range,
           (test).correlation, (test).pearson, (test).distance, none, none, none
    FROM (SELECT %3$s AS g, NULL::pg_catalog.float8 AS none, NULL::pg_catalog.nummultirange AS no_range,
                 %1$s.pdr_category_bias(x::pg_catalog.text, coalesce(v::pg_catalog.float8, 'NaN'), s) AS test
          FROM (%2$s) chosen WHERE s IS NOT NULL GROUP BY %4$s) tested
    ORDER BY tested.g$query$;
  value_term pg_catalog.text := (@extschema@.pdr_bias_term(source, 'value', value, 'N')).expression;
  sample_term pg_catalog.text := (@extschema@.pdr_bias_term(source, 'in_sample', in_sample, 'B')).expression;
  strata_term pg_catalog.text := 'NULL';
  variable pg_catalog.text;
  term record;
  query pg_catalog.text;
  chosen pg_catalog.text;
  is_confounder boolean := false;
BEGIN
  IF strata IS NOT NULL THEN
    strata_term := (@extschema@.pdr_bias_term(source, 'strata', strata, NULL)).expression;
  END IF;
  FOREACH variable IN ARRAY pg_catalog.array_prepend(value, confounders) LOOP
    term := @extschema@.pdr_bias_term(source, 'confounder', variable, 'NSEB');
    query := CASE WHEN term.category OPERATOR(pg_catalog.=) 'N' THEN of_number ELSE of_category END;
    chosen := pg_catalog.format('SELECT %s AS x, %s AS v, %s AS s, %s AS stratum FROM %s',
                                term.expression, value_term, sample_term, strata_term, source);
    RETURN QUERY EXECUTE pg_catalog.format(query, '@extschema@', chosen, 'NULL', '()')
      USING variable, true, fraction, is_confounder;
    IF strata IS NOT NULL THEN
      RETURN QUERY EXECUTE pg_catalog.format(query, '@extschema@', chosen, 'stratum', 'stratum')
        USING variable, false, fraction, is_confounder;
    END IF;
    is_confounder := true;
  END LOOP;
END
$$;
COMMENT ON FUNCTION pdr_bias_report
  IS 'Tests a sample against the other rows, overall and in each stratum, and checks confounders';

-- Views that were made under 0.1.0 call this function, and so do their dumps.
CREATE OR REPLACE FUNCTION pdr_bias_report_0_1(
    source regclass, value text, in_sample text, strata text DEFAULT NULL,
    confounders text[] DEFAULT NULL, fraction float8 DEFAULT 0.5)
  RETURNS TABLE (variable text, overall boolean, stratum text, n_sample bigint, n_other bigint,
                 median_sample float8, median_other float8, auc float8, z float8, p float8,
                 log10_p float8, mpr_sample nummultirange, mpr_other nummultirange,
                 correlation float8)
  LANGUAGE sql STABLE ROWS 20 AS $$
  SELECT variable, overall, stratum, n_sample, n_other, median_sample, median_other, auc, z, p,
         log10_p, mpr_sample, mpr_other, correlation
  FROM @extschema@.pdr_bias_report($1, $2, $3, $4, $5, $6)
$$;
COMMENT ON FUNCTION pdr_bias_report_0_1 IS 'pdr_bias_report with only the columns of version 0.1.0';
