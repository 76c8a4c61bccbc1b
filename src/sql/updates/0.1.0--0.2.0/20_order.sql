-- ALTER OPERATOR can say this only from PostgreSQL 17 on.
UPDATE pg_catalog.pg_operator SET oprcanhash = true, oprcanmerge = true
WHERE oid = ANY (ARRAY['=(pdr_options, pdr_options)', '=(pdr_model, pdr_model)',
                       '=(pdr_model2d, pdr_model2d)']::pg_catalog.regoperator[]::pg_catalog.oid[]);

-- include runtime/2_order.sql
