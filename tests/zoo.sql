-- The zoo: synthetic laws on which outlier rules tend to go wrong. The tests and the benchmarks
-- share it. Every draw follows from its arguments alone, on any version of PostgreSQL.
CREATE SCHEMA zoo;

-- Evenly spread over (0, 1).
CREATE FUNCTION zoo.uniform(i bigint, seed bigint) RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN ((hashint8extended(hashint8extended(i, seed), 1) >> 12 & 4503599627370495) + 0.5::float8) / 4503599627370496;

CREATE FUNCTION zoo.normal(i bigint, seed bigint) RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN sqrt(-2 * ln(zoo.uniform(i, seed))) * cos(2 * pi() * zoo.uniform(i, ~seed));

-- Each law is an expression in u and v, which are uniform, and z, which is Normal. `gross` is a
-- value that no sample of it should ever hold. A coarse law has values so common that no level
-- can split them.
CREATE TABLE zoo.laws (law text PRIMARY KEY, expression text, gross float8, is_coarse boolean);
INSERT INTO zoo.laws VALUES
  ('normal',        '50 + 8 * z', 500, false),
  ('pareto',        'u ^ (-1 / 1.5)', 1e12, false),
  ('lognormal',     'exp(2 * z)', 1e12, false),
  ('two_modes',     'CASE WHEN u < 0.6 THEN 10 ELSE 100 END + z', 1000, false),
  ('three_modes',   'CASE WHEN u < 0.4 THEN z WHEN u < 0.7 THEN 200 + 2 * z ELSE 5000 + 3 * z END', 1e5, false),
  ('spike',         'CASE WHEN u < 0.8 THEN 1 + v ELSE 60000 * v END', 1e9, false),
  ('zero_inflated', 'CASE WHEN u < 0.7 THEN 0 ELSE exp(3 + z) END', 1e9, false),
  ('heaped',        'CASE WHEN u < 0.3 THEN 10 * round(7 + 1.2 * z) WHEN u < 0.6 THEN 5 * round(14 + 2.4 * z)
                     ELSE round(70 + 12 * z) END', 7000, true),
  ('counts',        'floor(-3 * ln(u * v))', 1e5, true),
  ('bounded',       '100 * u ^ 0.125', 10000, false),
  ('negative',      '-exp(1 + z)', -1e9, false);

-- Rows 1 to n of a law. Other seeds give independent rows.
CREATE FUNCTION zoo.draw(law text, n bigint, seed bigint DEFAULT 1) RETURNS TABLE (id bigint, x float8)
  LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN QUERY EXECUTE format(
    'SELECT id, (%s)::float8
     FROM (SELECT id, zoo.uniform(id, 3 * $2) u, zoo.uniform(id, 3 * $2 + 1) v, zoo.normal(id, 3 * $2 + 2) z
           FROM generate_series(1, $1) id) draws',
    (SELECT expression FROM zoo.laws l WHERE l.law = draw.law)) USING n, seed;
END $$;
