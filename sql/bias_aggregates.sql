\pset null NULL
SET extra_float_digits = -3;
-- U = 9.5 of 12 pairs, and its variance is 12/12 (8 - 6/42).
SELECT (pdr_ranksum(x, s)).*
FROM (VALUES (3, true), (5, true), (8, true), (1, false), (2, false), (3, false), (6, false),
             (NULL, true), (4, NULL), ('NaN'::float8, true), ('Infinity', false)) t (x, s);
SELECT (pdr_ranksum(x, x > 0.25)).median_sample AS a_real_as_printed FROM unnest('{0.1,0.3}'::real[]) x;
SELECT (pdr_ranksum(x, true)).* FROM generate_series(1, 3) x;
SELECT (pdr_ranksum(7, x > 1)).* FROM generate_series(1, 3) x;
SELECT (pdr_ranksum(x, x > 5000)).* FROM generate_series(1, 10000) x;
SELECT pdr_spearman(x, exp(x)) AS rising, pdr_spearman(x, -1e307 * x) AS falling, pdr_spearman(x, 1) AS constant
FROM generate_series(1, 5) x;
-- A sample from the middle has no lead, and a distance of 0.5.
SELECT auc, ks, bm_p FROM (SELECT (pdr_ranksum(x, abs(x) < 10)).* FROM generate_series(-100, 100) x) s;
SELECT pdr_pearson(x, x * x) AS ours, corr(x, x * x), pdr_pearson(x, -1e307 * x) AS falling, pdr_pearson(x, 0.1) AS constant
FROM generate_series(1, 5) x;
-- Both columns are higher in the sample, and fall together within each side.
SELECT pdr_spearman(x, y), pdr_spearman(x, y, s) AS within, pdr_pearson(x, y), pdr_pearson(x, y, s) AS within
FROM (VALUES (1, 2, false), (2, 1, false), (11, 12, true), (12, 11, true)) t (x, y, s);
-- The shares are 3/4 and 1/4, and within each side the category sets x.
SELECT (pdr_category_bias(c, ascii(c) + 5 * s::int, s)).*
FROM (VALUES ('a', true, 30), ('b', true, 10), ('a', false, 10), ('b', false, 30), (NULL, true, 5)) t (c, s, n),
     generate_series(1, n);
SELECT pdr_category_bias('a', i, i > 3) AS one_category, pdr_category_bias(i::text, i, i > 3) AS all_differ,
       pdr_category_bias((i % 2)::text, 'NaN', true) AS one_side
FROM generate_series(1, 9) i;

-- The columns have 0, 1 and 2 bits, and 1, 2 and 4 residues. The last has none, and does not count.
CREATE TEMP TABLE aligned AS SELECT unnest('{ACD-,ACE-,AWFX,-WG-,XBZ-,NULL}'::text[]) AS s;
SELECT form, msa_entropy(written), msa_neff(written), msa_neff(written, 'weighted') AS weighted
FROM aligned, LATERAL (VALUES ('upper', s), ('lower', lower(s)), ('dots', replace(s, '-', '.')),
                              ('return', s || CASE WHEN s < 'AW' THEN E'\r' ELSE '' END)) f (form, written)
GROUP BY form ORDER BY form;
SELECT msa_entropy(s), msa_neff(s), msa_neff(s, 'weighted') AS weighted
FROM regexp_split_to_table('ACDEFGHIKLMNPQRSTVWY', '') s;
SELECT msa_neff(regexp_replace(s, '[a-z.]', '', 'g')) AS a3m FROM unnest('{ACD,AggC-,WCEk}'::text[]) s;
-- U and O are residues. Among nucleotides T is U, and N is none.
SELECT letters, msa_neff(s), msa_entropy(s), msa_neff(s, 'weighted') AS weighted
FROM unnest('{ACGU,ACOU}'::text[]) letters, regexp_split_to_table(letters, '') s GROUP BY 1 ORDER BY 1;
SELECT msa_neff(s) AS as_protein FROM regexp_split_to_table('ACGUNacgt-', '') s;
SELECT msa_neff(s, 'distinct', 'rna'), msa_entropy(s, 'dna') FROM regexp_split_to_table('ACGUNacgt-', '') s;

-- Three pairs tie for the places after the first, and one of them is a contact.
SELECT top, contact_precision(score, distance, separation, top)
FROM (VALUES ('Infinity'::float8, 7.9::float8, 5), (2, 3, 9), (2, 8, 9), (2, 'Infinity', 9), (1, 5, 9),
             (9, 3, 4), (9, NULL, 9), (9, 'NaN', 9), ('NaN', 3, 9), (NULL, 3, 9)) t (score, distance, separation),
     unnest('{1,2,4,9223372036854775807,NULL}'::bigint[]) top
GROUP BY top ORDER BY top;

-- No rows, and none that counts.
SELECT pdr_ranksum(x, true), pdr_spearman(x, x), msa_entropy('A'), msa_neff('A'), contact_precision(x, 1, 9, 1)
FROM skewed WHERE false;
SELECT pdr_ranksum('NaN'::float8, true), pdr_spearman(NULL, 1), msa_entropy('--'), msa_neff('', 'weighted'),
       msa_neff('A', NULL), contact_precision(1, 1, 4, 1);

\pset tuples_only on
\pset format unaligned
SELECT error_of('SELECT ' || call || ' FROM generate_series(1, 2) i')
FROM unnest(ARRAY[$$msa_entropy(repeat('A', 76 - i))$$, $$msa_neff('>query')$$, $$msa_neff('AC' || i)$$,
                  $$msa_neff('A', 'hh')$$, $$msa_neff('A', ('{distinct,weighted}'::text[])[i])$$,
                  $$msa_entropy('A', 'amino')$$, $$msa_entropy('ACE', 'rna')$$,
                  $$msa_entropy('A', ('{protein,rna}'::text[])[i])$$,
                  $$msa_entropy(repeat('A', 1000001))$$, 'contact_precision(1, 1, 9, 0)',
                  'contact_precision(1, 1, 9, i)', 'contact_precision(1, -1, 9, 1)']) call;
\pset tuples_only off
\pset format aligned

-- To the last bit, no answer depends on the order of the rows, on workers or on OVER.
RESET extra_float_digits;
CREATE TABLE mixed AS
SELECT *, uniform('y' || id) * 16 AS y, translate(md5(id::text), '0123456789b', 'GHIKLMNP-.U') AS s FROM skewed;
ANALYZE mixed;
CREATE FUNCTION all_aggregates(over text) RETURNS text LANGUAGE sql IMMUTABLE RETURN
  replace('(pdr_ranksum(x, y < 4) @, pdr_spearman(x, x + y) @, pdr_pearson(x, x + y, y < 4) @,
            pdr_category_bias(left(s, 2), x, y < 4) @, msa_entropy(s) @, msa_neff(s) @,
            msa_neff(s, ''weighted'') @, contact_precision(round(x), y, id % 30, 50) @)::text', '@', over);
SELECT format('SELECT grp, %s AS every, %s AS few FROM mixed GROUP BY grp', all_aggregates(''),
              all_aggregates('FILTER (WHERE id < 30)')) AS query \gset
CREATE TEMP TABLE serial AS :query;
SELECT replace(:'query', 'FROM mixed', 'FROM (SELECT * FROM mixed ORDER BY y) shuffled') AS shuffled \gset
SELECT count(*) AS same_shuffled FROM (:shuffled INTERSECT TABLE serial) s;
CALL prefer_workers();
SELECT plan_has(:'query', '"Partial"') AS in_workers;
CREATE TEMP TABLE parallel AS :query;
SELECT split_part(error_of($$CREATE TABLE never AS SELECT msa_entropy(s || repeat('A', id / 20000)) FROM mixed$$), '|', 2)
  AS in_a_worker;
RESET ALL;
SELECT count(*) AS same_in_workers FROM (TABLE parallel INTERSECT TABLE serial) s;
SELECT all_aggregates('') AS plain, all_aggregates('OVER (ORDER BY id)') AS growing,
       all_aggregates('OVER (ORDER BY id ROWS 20 PRECEDING)') AS moving \gset
CREATE TEMP TABLE few AS SELECT * FROM mixed WHERE id <= 150;
SELECT bool_and(growing = (SELECT :plain FROM few WHERE id <= w.id)) AS growing,
       bool_and(moving = (SELECT :plain FROM few WHERE id BETWEEN w.id - 20 AND w.id)) AS moving
FROM (SELECT id, :growing AS growing, :moving AS moving FROM few) w;
DROP TABLE mixed;
DROP FUNCTION all_aggregates;
