-- The steps of Orlando et al. 2016, on the tables of schema.sql. It writes four plots into the
-- current folder, with the variable `note` after each title.
\pset footer off
\if :{?note} \else \set note '' \endif

-- 1. The audit: are the families with a structure like the others?
\pset title 'Family sizes with and without a structure, overall and by type'
SELECT CASE WHEN overall THEN 'all' ELSE stratum END AS type, n_sample AS in_pdb, n_other AS others,
       median_sample, median_other, round(auc::numeric, 3) AS auc, round(z::numeric, 2) AS z,
       round(log10_p::numeric, 1) AS log10_p, round(bm_log10_p::numeric, 1) AS bm_log10_p,
       round(ks::numeric, 3) AS ks
FROM pdr_bias_report('families', 'n_seqs', 'in_pdb', 'type');

\pset title 'Could something else explain it? It would have to differ (ks, p), and to go with log size'
SELECT variable, round(ks::numeric, 3) AS ks, round(log10_p::numeric, 1) AS log10_p,
       round(correlation::numeric, 3) AS "on ranks", round(pearson::numeric, 3) AS "Pearson"
FROM pdr_bias_report('population', 'ln(n_seqs)', 'in_pdb', confounders => '{avg_len,pct_identity,type,taxon}')
WHERE variable <> 'ln(n_seqs)' AND n_sample + n_other > 0;

\pset title 'Is it redundancy? The same test on one family drawn from each cluster'
SELECT n_sample AS in_pdb, n_other AS others, round(auc::numeric, 3) AS auc, round(z::numeric, 2) AS z
FROM (SELECT (pdr_ranksum(n_seqs, in_pdb)).*
      FROM (SELECT DISTINCT ON (cluster) * FROM population ORDER BY cluster, md5(acc)) drawn) test;

CREATE TEMP TABLE sizes AS
SELECT pdr_fit(n_seqs, pdr_options(scale => 'log')) FILTER (WHERE in_pdb) AS solved,
       pdr_fit(n_seqs, pdr_options(scale => 'log')) FILTER (WHERE NOT in_pdb) AS others
FROM families;

SELECT pdr_plot(ARRAY[solved, others], ARRAY['with a structure', 'without'],
                title => 'Family sizes' || :'note', x_label => 'sequences')
FROM sizes \g (format=unaligned tuples_only) 1-audit.svg

-- 2. The matched set: 150 families with a structure, no two from one cluster, of the sizes that the
-- others have.
CREATE TEMP TABLE matched AS
SELECT acc, n_seqs
FROM (SELECT *, pdr_match(n_seqs, cluster, (SELECT others FROM sizes), 150, seed => 1) OVER (ORDER BY acc) AS drawn
      FROM population WHERE in_pdb AND avg_len BETWEEN 50 AND 275) candidates
WHERE drawn;

\pset title 'The matched set against the families without a structure'
WITH both_sets AS (SELECT n_seqs, true AS drawn FROM matched
                   UNION ALL SELECT n_seqs, false FROM families WHERE NOT in_pdb)
SELECT n_sample AS matched, median_sample, median_other, round(p::numeric, 2) AS p, round(ks::numeric, 3) AS ks
FROM (SELECT (pdr_ranksum(n_seqs, drawn)).* FROM both_sets) test;

SELECT pdr_plot(ARRAY[solved, others, (SELECT pdr_fit(n_seqs, pdr_options(scale => 'log')) FROM matched)],
                ARRAY['with a structure', 'without', 'matched set'],
                title => 'The matched set' || :'note', x_label => 'sequences')
FROM sizes \g (format=unaligned tuples_only) 2-matched.svg

-- 3. Precision against depth and NEFF, for each predictor that was also run on thinned alignments.
CREATE TEMP TABLE results AS
SELECT p.protein, method, p.depth, sequences, entropy, neff, weighted_neff, precision
FROM precisions p JOIN alignments a ON a.protein = p.protein AND a.depth IS NOT DISTINCT FROM p.depth
WHERE (p.protein, method) IN (SELECT protein, method FROM predictions WHERE depth IS NOT NULL);

\pset title 'Mean top-L precision as the alignments are thinned'
SELECT method, coalesce(depth::text, 'whole') AS depth, count(*) AS proteins,
       round(avg(entropy)::numeric, 2) AS entropy, round(avg(neff)::numeric, 1) AS neff,
       round(avg(weighted_neff)::numeric, 1) AS weighted_neff, round(avg(precision)::numeric, 2) AS precision
FROM results GROUP BY method, results.depth ORDER BY method, results.depth DESC;

\pset title 'Pearson''s r of precision'
SELECT method, round(pdr_pearson(precision, ln(sequences))::numeric, 2) AS "with log depth",
       round(pdr_pearson(precision, neff)::numeric, 2) AS "with NEFF"
FROM results GROUP BY method ORDER BY method;

SELECT pdr_plot_xy(array_agg(sequences), array_agg(precision), array_agg(protein || ' ' || method), log_x => true,
                   title => 'Precision against depth' || :'note', x_label => 'sequences', y_label => 'top-L precision')
FROM (TABLE results ORDER BY protein, method, sequences) r \g (format=unaligned tuples_only) 3-depth.svg

SELECT pdr_plot_xy(array_agg(neff), array_agg(precision), array_agg(protein || ' ' || method),
                   title => 'Precision against NEFF' || :'note', x_label => 'NEFF', y_label => 'top-L precision')
FROM (TABLE results ORDER BY protein, method, sequences) r \g (format=unaligned tuples_only) 4-neff.svg

-- 4. What a benchmark would report, if each family did as its size predicts. The line is fitted to
-- the results above, and is not followed past the largest of them or below zero.
\pset title 'Precision to expect, from a straight line in the logarithm of depth'
WITH line AS (
  SELECT method, regr_intercept(precision, ln(sequences)) AS base, regr_slope(precision, ln(sequences)) AS slope,
         max(sequences) AS deepest
  FROM results GROUP BY method),
expected AS (
  SELECT method, acc, in_pdb, greatest(0, base + slope * ln(least(n_seqs, deepest))) AS precision,
         pdr_match_weight(solved, others, n_seqs) AS weight
  FROM families, line, sizes)
SELECT method, round(avg(precision) FILTER (WHERE in_pdb)::numeric, 3) AS "with a structure",
       round((sum(weight * precision) FILTER (WHERE in_pdb) / sum(weight) FILTER (WHERE in_pdb))::numeric, 3)
         AS "the same, weighted",
       round(avg(precision) FILTER (WHERE acc IN (SELECT acc FROM matched))::numeric, 3) AS "matched set",
       round(avg(precision) FILTER (WHERE NOT in_pdb)::numeric, 3) AS "without"
FROM expected GROUP BY method ORDER BY method;
\pset title
