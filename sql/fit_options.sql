\pset format unaligned
\pset tuples_only on
SELECT pdr_options(), pdr_options(scale => 'LOG', lower_limit => 0, bandwidth => 1e-20),
       ' Scale = log,adjust=2 '::pdr_options;

SELECT error_of(format('SELECT pdr_options(%s)', given)) FROM unnest(ARRAY[
  'bandwidth => 0', 'bandwidth => ''NaN''', 'bandwidth => ''Infinity''', 'adjust => -1',
  'lower_limit => ''NaN''', 'lower_limit => 2, upper_limit => 1', 'scale => ''logg''',
  'scale => ''log'', upper_limit => 0']) given;
SELECT split_part(error_of(format('SELECT %L::pdr_options', given)), 'The options are', 1) FROM unnest(ARRAY[
  'bandwith=1', 'bandwidth', 'bandwidth=1x', 'adjust=1, adjust=2']) given;

SELECT error_of(format('SELECT %s FROM generate_series(1, 50) x', call)) FROM unnest(ARRAY[
  'pdr_flag(x, 0) OVER ()', 'pdr_flag(x, 0.5) OVER ()', 'pdr_flag(x, ''NaN'') OVER ()',
  'pdr_flag(NULL::float8, 5) OVER ()', 'mpr_interval(x, 0)', 'mpr_interval(x, 95)',
  'mpr_interval(x, ''NaN'')', 'mpr_interval(x, x / 50.0)',
  'pdr_rank(x, pdr_options(adjust => x)) OVER ()', 'mpr_interval(x, 0.5, pdr_options(adjust => x))',
  'pdr_rank(1 / (x - 25)) OVER ()']) call;

-- Combinations with no meaning.
SELECT error_of(format('SELECT pdr_options(%s)', given)) FROM unnest(ARRAY[
  'k => 5', 'adaptive => ''knn'', k => 1', 'adaptive => ''knn'', k => ''NaN''',
  'bandwidth => 1, selector => ''ucv''', 'discrete => true, adjust => 2',
  'adaptive => ''knn'', bandwidth => 1', 'adaptive => ''knn'', selector => ''ucv''',
  'adaptive => ''knn'', adjust => 2', 'adaptive => ''variable'', kernel => ''uniform''',
  'period => 360, scale => ''log''']) given;

-- Options may differ between groups.
SELECT g, mpr_interval(x, 1, pdr_options(upper_limit => g * 10))
FROM generate_series(1, 50) x, generate_series(1, 2) g GROUP BY g ORDER BY g;
