CREATE FUNCTION pdr_plot(
  model pdr_model2d, title text DEFAULT NULL, x_label text DEFAULT NULL, y_label text DEFAULT NULL,
  x_min float8 DEFAULT NULL, x_max float8 DEFAULT NULL,
  width int DEFAULT NULL, height int DEFAULT NULL
) RETURNS text AS 'MODULE_PATHNAME', 'pdr_plot_joint' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION pdr_plot(pdr_model2d, text, text, text, float8, float8, int, int)
  IS 'The 50%, 95% and 99% regions of two columns and their outliers, as SVG';
