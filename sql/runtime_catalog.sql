-- Every function is described.
SELECT objid::regprocedure AS undescribed
FROM pg_depend JOIN pg_extension ON pg_extension.oid = refobjid AND extname = 'pdr'
WHERE classid = 'pg_proc'::regclass AND obj_description(objid, 'pg_proc') IS NULL;

-- An ordinary role needs no grant.
CREATE ROLE regress_pdr_user;
SET ROLE regress_pdr_user;
SELECT mpr_interval(x), pdr_rank(mpr_contains(mpr_interval(x), 1)::int) OVER () FROM generate_series(1, 8) x;
RESET ROLE;
DROP ROLE regress_pdr_user;
