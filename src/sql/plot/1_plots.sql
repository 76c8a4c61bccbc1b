CREATE FUNCTION pdr_compare(model pdr_model, level float8 DEFAULT 0.05, z float8 DEFAULT NULL)
  RETURNS TABLE (method text, low float8, high float8, share float8)
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 5;
COMMENT ON FUNCTION pdr_compare IS 'What density ranking and four conventional rules each flag';

CREATE FUNCTION pdr_plot(
  model pdr_model, title text DEFAULT NULL, x_label text DEFAULT NULL, y_label text DEFAULT NULL,
  x_min float8 DEFAULT NULL, x_max float8 DEFAULT NULL,
  width int DEFAULT NULL, height int DEFAULT NULL,
  fences boolean DEFAULT NULL, level float8 DEFAULT NULL, z float8 DEFAULT NULL,
  fraction float8 DEFAULT NULL
) RETURNS text AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION
  pdr_plot(pdr_model, text, text, text, float8, float8, int, int, boolean, float8, float8, float8)
  IS 'A model''s density, outliers and Most Probable Ranges, as SVG';

CREATE FUNCTION pdr_plot(
  models pdr_model[], labels text[] DEFAULT NULL,
  title text DEFAULT NULL, x_label text DEFAULT NULL, y_label text DEFAULT NULL,
  x_min float8 DEFAULT NULL, x_max float8 DEFAULT NULL,
  width int DEFAULT NULL, height int DEFAULT NULL
) RETURNS text AS 'MODULE_PATHNAME', 'pdr_plot_groups' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION pdr_plot(pdr_model[], text[], text, text, text, float8, float8, int, int)
  IS 'Several models'' densities on one pair of axes, as SVG';

CREATE FUNCTION pdr_plot_qq(
  model pdr_model, title text DEFAULT NULL, x_label text DEFAULT NULL, y_label text DEFAULT NULL,
  width int DEFAULT NULL, height int DEFAULT NULL
) RETURNS text AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION pdr_plot_qq IS 'A model''s Normal Q-Q plot, as SVG';

CREATE FUNCTION pdr_plot_xy(
  x float8[], y float8[], series text[] DEFAULT NULL,
  title text DEFAULT NULL, x_label text DEFAULT NULL, y_label text DEFAULT NULL,
  x_min float8 DEFAULT NULL, x_max float8 DEFAULT NULL,
  width int DEFAULT NULL, height int DEFAULT NULL,
  marks text DEFAULT 'both', log_x boolean DEFAULT false, log_y boolean DEFAULT false
) RETURNS text AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION pdr_plot_xy IS 'Lines or points from arrays of x and y, as SVG';

-- Its characters depend on the client's encoding, which a parallel worker does not know.
CREATE FUNCTION pdr_sparkline(model pdr_model, width int DEFAULT 20) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 1000;
COMMENT ON FUNCTION pdr_sparkline IS 'A model''s density as one line of text';
