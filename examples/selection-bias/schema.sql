-- The tables of the example. Columns of an alignment count from 1.
CREATE TABLE families (
  acc text PRIMARY KEY,
  name text,
  type text,
  n_seqs int NOT NULL CHECK (n_seqs > 0),
  avg_len float8,
  pct_identity float8,
  in_pdb boolean NOT NULL
);

-- What else is known of a family: its taxonomic domain, and its cluster of redundant families, such
-- as a Pfam clan.
CREATE TABLE annotations (
  acc text PRIMARY KEY REFERENCES families,
  taxon text,
  cluster text
);

-- A family with no known relatives is a cluster of its own.
CREATE VIEW population AS
SELECT families.*, taxon, coalesce(cluster, acc) AS cluster FROM families LEFT JOIN annotations USING (acc);

-- Line 1 is the query.
CREATE TABLE sequences (
  protein text,
  line int,
  sequence text NOT NULL CONSTRAINT sequence_has_only_residues_and_gaps CHECK (sequence ~ '^[A-Za-z.*-]+\s*$'),
  PRIMARY KEY (protein, line)
);

-- The lines that an alignment keeps when it is thinned to a depth.
CREATE TABLE thinned (
  protein text,
  depth int,
  line int,
  PRIMARY KEY (protein, depth, line),
  FOREIGN KEY (protein, line) REFERENCES sequences
);

-- The C-beta atom of each resolved residue (C-alpha for glycine), in angstroms.
CREATE TABLE residues (
  protein text,
  i int CHECK (i > 0),
  residue char CHECK (residue ~ '[A-Za-z]'),
  x float8 NOT NULL,
  y float8 NOT NULL,
  z float8 NOT NULL,
  PRIMARY KEY (protein, i),
  CONSTRAINT coordinates_are_finite CHECK (abs(x) + abs(y) + abs(z) < 1e100)
);

-- `depth` is NULL for a prediction from the whole alignment.
CREATE TABLE predictions (
  protein text NOT NULL,
  method text NOT NULL,
  depth int,
  i int NOT NULL,
  j int NOT NULL,
  score float8 NOT NULL,
  CONSTRAINT i_is_from_1_and_below_j CHECK (0 < i AND i < j)
);
CREATE UNIQUE INDEX one_score_a_pair ON predictions (protein, method, coalesce(depth, 0), i, j);

-- Every alignment, whole (a NULL depth) and thinned.
CREATE VIEW alignments AS
SELECT protein, depth, count(*) AS sequences, min(length(rtrim(sequence))) AS length,
       msa_entropy(sequence) AS entropy, msa_neff(sequence) AS neff,
       msa_neff(sequence, 'weighted') AS weighted_neff
FROM (SELECT protein, NULL AS depth, sequence FROM sequences
      UNION ALL
      SELECT protein, depth, sequence FROM thinned JOIN sequences USING (protein, line)) aligned
GROUP BY protein, depth;

-- The top-L precision of every prediction, L being the protein's length.
CREATE VIEW precisions AS
SELECT p.protein, method, depth,
       contact_precision(score, sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2), p.j - p.i,
                         length(rtrim(query.sequence))) AS precision
FROM predictions p
JOIN sequences query ON (query.protein, query.line) = (p.protein, 1)
JOIN residues a ON (a.protein, a.i) = (p.protein, p.i)
JOIN residues b ON (b.protein, b.i) = (p.protein, p.j)
GROUP BY p.protein, method, depth;
