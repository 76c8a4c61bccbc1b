-- Usage: psql -v protein=NAME [-v query=SEQUENCE] -f import-jackhmmer.sql < hits.sto
--
-- Reads the Stockholm alignment of `jackhmmer -A hits.sto` into `sequences`. The query becomes line
-- 1, wherever it stands, and only the columns in which it has a residue are kept. So a column's
-- number is that of the query's residue.
\set ON_ERROR_STOP on
\ir lines.sql
\if :{?query} \else \set query '' \endif

-- A long alignment comes in blocks, each with a piece of every sequence and of the RF line, which
-- marks the query's columns.
CREATE TEMP TABLE whole ON COMMIT DROP AS
SELECT piece[1] AS name, min(number) AS place, string_agg(piece[2], '' ORDER BY number) AS sequence
FROM lines, regexp_match(regexp_replace(line, '^\s*#=GC\s+RF\s', '#RF '),
                         '^\s*(#RF|[^#\s]\S*)\s+(\S.*?)\s*$') piece
WHERE piece IS NOT NULL AND line !~ 'STOCKHOLM 1' GROUP BY piece[1];
CREATE TEMP TABLE aligned ON COMMIT DROP AS SELECT * FROM whole WHERE name <> '#RF';

CREATE FUNCTION pg_temp.columns_of(sequence text) RETURNS text LANGUAGE sql
  RETURN regexp_replace(translate(sequence, '-_~', '...'), '[^.]', 'x', 'g');

-- Unless it is given, the query is a sequence that fills just the RF line's columns, and by choice
-- one with a likely name. jackhmmer calls the alignment QUERY-iROUND.
CREATE TEMP TABLE query ON COMMIT DROP AS
SELECT aligned.*, is_named
FROM aligned
LEFT JOIN (SELECT pg_temp.columns_of(sequence) AS marked FROM whole WHERE name = '#RF') rf
       ON length(marked) = length(sequence),
     LATERAL (SELECT name IN (:'query', :'protein', 'query')
                     OR name IN (SELECT substring(line FROM '^#=GF\s+ID\s+(\S+)-i\d+\s*$') FROM lines
                                 WHERE line LIKE '#=GF%') IS TRUE) n (is_named)
WHERE CASE WHEN :'query' <> '' THEN name = :'query'
           ELSE coalesce(pg_temp.columns_of(sequence) = marked, is_named) END
ORDER BY is_named DESC, place LIMIT 1;

SET LOCAL import.query = :'query';
DO $$ BEGIN
  IF (SELECT count(*) FROM lines WHERE line ~ '^\s*//') <> 1 OR NOT EXISTS (TABLE aligned) THEN
    RAISE 'the input is not one whole Stockholm alignment'
      USING HINT = 'Give what jackhmmer -A writes for one query. It ends with //.';
  END IF;
  IF NOT EXISTS (TABLE query) THEN
    RAISE 'could not find the query%', coalesce(' "' || nullif(current_setting('import.query'), '') || '"', '')
      USING HINT = 'Give the name of one of the alignment''s sequences with -v query=SEQUENCE.';
  END IF;
  IF NOT (SELECT is_named FROM query) THEN
    RAISE NOTICE 'taking "%" for the query, as the first sequence that fills the columns of the RF line',
                 (SELECT name FROM query) USING HINT = 'Name another with -v query=SEQUENCE.';
  END IF;
  SET LOCAL client_min_messages = warning;
  PERFORM msa_neff(sequence) FROM aligned;  -- refuses unequal lengths and stray characters
END $$;

WITH kept AS MATERIALIZED (
  SELECT min(i) AS start, count(*)::int AS length
  FROM (SELECT i, i - row_number() OVER (ORDER BY i) AS run
        FROM query, generate_series(1, length(sequence)) i
        WHERE substr(sequence, i, 1) ~ '[A-Za-z]') columns
  GROUP BY run)
INSERT INTO sequences
SELECT :'protein', row_number() OVER (ORDER BY name <> (SELECT name FROM query), place),
       (SELECT upper(translate(encode(string_agg(substr(bytes, start, length), '' ORDER BY start), 'escape'), '.', '-'))
        FROM kept)
FROM aligned, convert_to(sequence, 'UTF8') bytes;
DROP FUNCTION pg_temp.columns_of;
COMMIT;
