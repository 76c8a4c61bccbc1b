-- These run the caller's expressions under the caller's search_path, so they qualify every name of
-- their own.

-- `category` is the typcategory that the expression must have, or NULL for any.
CREATE FUNCTION pdr_bias_term(source regclass, argument text, term text, category text)
  RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
  expression pg_catalog.text;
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
  PERFORM FROM pg_catalog.pg_type
  WHERE oid OPERATOR(pg_catalog.=) given::pg_catalog.oid
    AND typcategory::pg_catalog.text OPERATOR(pg_catalog.<>) category;
  IF FOUND THEN
    RAISE datatype_mismatch USING
      MESSAGE = pg_catalog.format('%s "%s" is of type %s', argument, term, given),
      HINT = CASE WHEN category OPERATOR(pg_catalog.=) 'B'
                  THEN 'Give a condition that is true for the rows of the sample.'
                  ELSE 'Give a number, with a cast if need be.' END;
  END IF;
  RETURN expression;
END
$$;
COMMENT ON FUNCTION pdr_bias_term IS 'Support function of pdr_bias_report';

CREATE FUNCTION pdr_bias_report(source regclass, value text, in_sample text,
                                strata text DEFAULT NULL, confounders text[] DEFAULT NULL,
                                fraction float8 DEFAULT 0.5)
  RETURNS TABLE (variable text, overall boolean, stratum text, n_sample bigint, n_other bigint,
                 median_sample float8, median_other float8, auc float8, z float8, p float8,
                 log10_p float8, mpr_sample nummultirange, mpr_other nummultirange,
                 correlation float8)
  LANGUAGE plpgsql STABLE ROWS 20 AS $$
DECLARE
  -- Two queries and not GROUPING SETS, which would rule out parallel workers.
  query CONSTANT pg_catalog.text := $query$
    SELECT $1, $2, g::pg_catalog.text, coalesce((test).n_sample, 0), coalesce((test).n_other, 0),
           (test).median_sample, (test).median_other, (test).auc, (test).z, (test).p,
           (test).log10_p, mpr_sample, mpr_other, correlation
    FROM (SELECT %6$s AS g, %1$s.pdr_ranksum(x, s) AS test,
                 %1$s.mpr_interval(x, $3) FILTER (WHERE s) AS mpr_sample,
                 %1$s.mpr_interval(x, $3) FILTER (WHERE NOT s) AS mpr_other,
                 %1$s.pdr_spearman(x, v) FILTER (WHERE $4) AS correlation
          FROM (SELECT %3$s AS x, %4$s AS v, %5$s AS s, %8$s AS stratum FROM %2$s) chosen
          WHERE s IS NOT NULL GROUP BY %7$s) tested
    ORDER BY tested.g$query$;
  value_term pg_catalog.text := @extschema@.pdr_bias_term(source, 'value', value, 'N');
  sample_term pg_catalog.text := @extschema@.pdr_bias_term(source, 'in_sample', in_sample, 'B');
  strata_term pg_catalog.text;
  term pg_catalog.text;
  is_confounder boolean := false;
BEGIN
  IF strata IS NOT NULL THEN
    strata_term := @extschema@.pdr_bias_term(source, 'strata', strata, NULL);
  END IF;
  FOREACH variable IN ARRAY pg_catalog.array_prepend(value, confounders) LOOP
    term := @extschema@.pdr_bias_term(source, 'confounder', variable, 'N');
    RETURN QUERY EXECUTE pg_catalog.format(query, '@extschema@', source, term, value_term,
                                           sample_term, 'NULL', '()', 'NULL')
      USING variable, true, fraction, is_confounder;
    IF strata IS NOT NULL THEN
      RETURN QUERY EXECUTE pg_catalog.format(query, '@extschema@', source, term, value_term,
                                             sample_term, 'stratum', 'stratum', strata_term)
        USING variable, false, fraction, is_confounder;
    END IF;
    is_confounder := true;
  END LOOP;
END
$$;
COMMENT ON FUNCTION pdr_bias_report
  IS 'Tests a sample against the other rows, overall and in each stratum, and checks confounders';
