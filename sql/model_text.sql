-- The text form is the binary form in base64, at every length of padding and over many steps.
CREATE TEMP TABLE models AS
SELECT n, (SELECT pdr_fit(uniform(i::text)) FROM generate_series(1, n) i) AS model
FROM unnest('{2,3,4,5,6,7,8,30000}'::int[]) n;
SELECT bool_and(model::text = translate(encode(pdr_model_send(model), 'base64'), E'\n', '')) AS is_base64,
       bool_and((' ' || model::text || E'\r\n')::pdr_model = model) AS reads_back,
       count(DISTINCT length(pdr_model_send(model)) % 3) AS paddings
FROM models;

-- Text that is cut anywhere, or has any one bit changed, is refused.
SELECT left(error_of(format('SELECT %L::pdr_model', damaged)), 5) AS sqlstate
FROM models, cast(model AS text) whole, generate_series(1, length(whole)) place, LATERAL (
  SELECT left(whole, place - 1)
  UNION ALL
  SELECT overlay(whole PLACING chr(greatest(1, ascii(substr(whole, place)) # (1 << b))) FROM place)
  FROM generate_series(0, 7) b) d (damaged)
WHERE n < 9 GROUP BY 1;
SELECT error_of(format('SELECT %L::pdr_model', overlay(model::text PLACING 'AA==' FROM 100001)))
FROM models WHERE n = 30000;
