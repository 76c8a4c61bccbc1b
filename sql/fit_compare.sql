CREATE TEMP TABLE fitted AS
SELECT pdr_fit(x) AS plain, pdr_fit(10 ^ (x / 10.0), pdr_options(scale => 'log')) AS logged
FROM generate_series(1, 101) x;
CREATE FUNCTION pg_temp.compared(model pdr_model, level float8 DEFAULT 0.05, z float8 DEFAULT NULL)
  RETURNS TABLE (method text, low real, high real, share real) LANGUAGE sql
  AS $$ SELECT method, low::real, high::real, share::real FROM pdr_compare(model, level, z) $$;

-- The quartiles are 26, 51 and 76, the MAD is 25 and the sd 29.30017.
SELECT c.* FROM fitted, pg_temp.compared(plain) c;
SELECT c.* FROM fitted, pg_temp.compared(plain, 0.01, z => 1) c;

-- Tukey's k follows the level and not z, and stops at 0.
SELECT level, round(((high - 76) / 50)::numeric, 4) AS k
FROM fitted, unnest('{0.001, 0.01, 0.02, 0.05, 0.499}'::float8[]) level, pdr_compare(plain, level, 3)
WHERE method = 'tukey';

-- On the log scale, the same fences in the data's units.
SELECT method, round(10 * log(low)::numeric, 3) AS low, round(10 * log(high)::numeric, 3) AS high
FROM fitted, pdr_compare(logged);

-- Constant, too small, with invalid rows, and empty.
SELECT * FROM pg_temp.compared((SELECT pdr_fit(3, 50)));
SELECT * FROM pg_temp.compared((SELECT pdr_fit(x) FROM unnest('{3, NaN}'::float8[]) x));
SELECT count(*) FROM pdr_compare((SELECT pdr_fit('NaN'::float8)));
SELECT count(*) FROM pdr_compare(NULL);

-- A fence too far off for a float8 is infinite.
SELECT method, low, high, share
FROM pdr_compare((SELECT pdr_fit(x, 50) FROM unnest('{-1.7e308, 1.7e308}'::float8[]) x), 5e-324);

SELECT c.* FROM fitted, pdr_compare(plain, 0.5) c;
SELECT c.* FROM fitted, pdr_compare(plain, z => 'NaN') c;
SELECT c.* FROM fitted, pdr_compare(plain, z => 0) c;
