-- for number in {float8} {real}
CREATE FUNCTION pdr_density_stderr(model pdr_model, x @number@) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION pdr_density_stderr(pdr_model, @number@)
  IS 'The standard error of a value''s density under a model';

-- for other in {float8} {real}
CREATE FUNCTION pdr_density_test(model pdr_model, a @number@, b @other@) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION pdr_density_test(pdr_model, @number@, @other@)
  IS 'The two-sided p-value that two values are equally probable under a model';
-- end
-- end
