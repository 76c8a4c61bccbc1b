-- Synthetic rows for the tables of schema.sql. No family, sequence, structure or score is real:
-- the bias and the effect of depth are put in by the formulas below. The numbers come from hashes,
-- so they are the same on every server.
CREATE FUNCTION pg_temp.chance(draw text) RETURNS float8 LANGUAGE sql
  RETURN (('x' || right(md5(draw), 8))::bit(32)::bigint + 0.5) / 2 ^ 32;
CREATE FUNCTION pg_temp.noise(draw text) RETURNS float8 LANGUAGE sql
  RETURN ln(1 / pg_temp.chance(draw) - 1) / 1.8;  -- logistic, with a standard deviation near 1

-- The larger a family, the likelier it is to have a structure.
INSERT INTO families
SELECT 'SF' || lpad(f::text, 5, '0'), 'synthetic ' || f, ('{Domain,Family,Family,Repeat}'::text[])[1 + f % 4],
       ceil(exp(6.5 + 1.4 * size)), round(exp(4.8 + 0.5 * pg_temp.noise('length' || f))),
       round(35 - 3 * size + 6 * pg_temp.noise('identity' || f)),
       size + 1.5 * pg_temp.noise('solved' || f) > 0.3
FROM generate_series(1, 8000) f, least(4.5, pg_temp.noise('size' || f)) size;

-- Bacterial families are likelier to have a structure, but no larger for it. Half of all families
-- are in clans of about four.
INSERT INTO annotations
SELECT acc, CASE WHEN draw < 0.1 THEN 'Archaea' WHEN draw < 0.45 + 0.2 * in_pdb::int THEN 'Bacteria' ELSE 'Eukaryota' END,
       CASE WHEN clan < 1000 THEN 'clan ' || clan END
FROM families, pg_temp.chance('taxon' || acc) draw, floor(2000 * pg_temp.chance('clan' || acc)) clan;

-- Each column prefers some residues, so that the rare ones show only in a deep alignment.
INSERT INTO sequences
SELECT 'chain' || p, line, string_agg(
         substr('ACDEFGHIKLMNPQRSTVWY', 1 + (7 * i - floor((0.3 + (i + p) % 9 / 3.0)
                                                           * ln(pg_temp.chance(concat_ws(' ', p, line, i))))::int) % 20, 1),
         '' ORDER BY i)
FROM generate_series(1, 4) p, generate_series(1, 1200 + 400 * p) line, generate_series(1, 40 + 4 * p) i
GROUP BY p, line;
INSERT INTO thinned
SELECT protein, depth, line FROM sequences, unnest('{50,200,1000}'::int[]) depth WHERE line <= depth;

-- A chain that runs back and forth, in strands of eight residues and sheets of three strands.
INSERT INTO residues
SELECT protein, i, substr(sequence, i, 1), 3.3 * CASE strand % 2 WHEN 0 THEN i % 8 ELSE 7 - i % 8 END,
       4.8 * (strand % 3), 6 * (strand / 3)
FROM sequences, generate_series(1, length(sequence)) i, LATERAL (VALUES (i / 8)) s (strand) WHERE line = 1;

-- A contact stands further out of the noise the more sequences there are.
INSERT INTO predictions
SELECT protein, 'synthetic', depth, a.i, b.i,
       pg_temp.noise(concat_ws(' ', protein, depth, a.i, b.i))
       + 0.2 * ln(coalesce(depth, whole) / 40.0) * ((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2 < 64)::int
FROM residues a JOIN residues b USING (protein)
JOIN (SELECT protein, count(*) AS whole FROM sequences GROUP BY protein) sizes USING (protein),
     unnest('{50,200,1000,NULL}'::int[]) depth
WHERE a.i < b.i;
ANALYZE;
