-- For the import scripts: begins a transaction, and reads standard input into a table of lines.
BEGIN;
CREATE TEMP TABLE lines (number int GENERATED ALWAYS AS IDENTITY, line text) ON COMMIT DROP;
\copy lines (line) FROM pstdin (FORMAT csv, DELIMITER E'\x01', QUOTE E'\x02', ENCODING 'LATIN1')

DO $$ BEGIN
  IF NOT EXISTS (SELECT FROM lines WHERE line ~ '\S') THEN
    RAISE 'standard input is empty' USING HINT = 'Give the file to import with < FILE.';
  END IF;
END $$;
