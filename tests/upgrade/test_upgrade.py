"""A database that a real earlier release made, after an update and after a dump and restore.

scripts/test builds each release in PDR_RELEASES. The file named for it here makes the database, and
records in the schema `before` what must survive. Each view in the schema `app` must still open.
"""

import os
import subprocess
from pathlib import Path

import psycopg
import pytest
from support import ROOT, SANDBOX, connect, row, rows, value

RELEASES = [Path(folder) for folder in os.environ["PDR_RELEASES"].splitlines()]

# Everything in the extension that an upgrade script could get wrong, as lines of text.
DEFINITIONS = """
    SELECT concat_ws(' | ', pg_describe_object(classid, objid, 0),
      (SELECT description FROM pg_description
       WHERE (classoid, objoid, objsubid) = (classid, objid, 0)),
      (SELECT concat(CASE WHEN prokind <> 'a' THEN pg_get_functiondef(oid) END, proacl)
       FROM pg_proc WHERE (tableoid, oid) = (classid, objid)),
      (SELECT concat(to_jsonb(a) - 'aggtranstype', aggtranstype::regtype, proparallel,
                     aggtransfn::regprocedure, aggfinalfn::regprocedure,
                     pg_get_function_arguments(objid), pg_get_function_result(objid))
       FROM pg_aggregate a JOIN pg_proc p ON p.oid = aggfnoid
       WHERE (p.tableoid, p.oid) = (classid, objid)),
      (SELECT concat(oprcode, oprcom::regoperator, oprnegate::regoperator, oprrest, oprjoin,
                     oprcanhash, oprcanmerge)
       FROM pg_operator WHERE (tableoid, oid) = (classid, objid)),
      (SELECT concat(opcdefault,
         ARRAY(SELECT concat(amopstrategy, amopopr::regoperator)
               FROM pg_amop WHERE amopfamily = opcfamily ORDER BY 1),
         ARRAY(SELECT concat(amprocnum, amproc)
               FROM pg_amproc WHERE amprocfamily = opcfamily ORDER BY 1))
       FROM pg_opclass WHERE (tableoid, oid) = (classid, objid)),
      (SELECT concat(typstorage, typcategory,
         ARRAY(SELECT concat(attname, format_type(atttypid, atttypmod)) FROM pg_attribute
               WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped ORDER BY attnum))
       FROM pg_type WHERE (tableoid, oid) = (classid, objid)),
      (SELECT concat(relacl, reloptions, relrowsecurity, pg_get_viewdef(c.oid),
         c.oid = ANY (extconfig),
         ARRAY(SELECT concat(attname, format_type(atttypid, atttypmod), attnotnull, attacl)
               FROM pg_attribute WHERE attrelid = c.oid AND NOT attisdropped ORDER BY attnum),
         ARRAY(SELECT pg_get_constraintdef(oid)
               FROM pg_constraint WHERE conrelid = c.oid ORDER BY 1),
         ARRAY(SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid ORDER BY 1),
         ARRAY(SELECT concat(pg_get_triggerdef(oid), tgenabled)
               FROM pg_trigger WHERE tgrelid = c.oid ORDER BY 1),
         ARRAY(SELECT concat(polname, pg_get_expr(polqual, c.oid), pg_get_expr(polwithcheck, c.oid))
               FROM pg_policy WHERE polrelid = c.oid ORDER BY 1))
       FROM pg_class c WHERE (c.tableoid, c.oid) = (classid, objid)))
    FROM pg_depend JOIN pg_extension e ON e.oid = refobjid AND extname = 'pdr'
    WHERE deptype = 'e' ORDER BY 1"""


def install(build, source):
    subprocess.run(["make", "-s", "-C", build, "-f", source / "Makefile", "install",
                    f"DESTDIR={os.environ['PDR_DESTDIR']}"], check=True, umask=0o022)


def psql(database, *files):
    subprocess.run(["psql", "-Xq", "-o/dev/null", "-vON_ERROR_STOP=1", database,
                    *(f"-f{file}" for file in files)], check=True)


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """Makes the databases `updated` and `restored`, with this build installed again."""
    source, build = request.param, Path(os.environ["PDR_BUILD"])
    dump = SANDBOX / "release.sql"
    with connect() as admin:
        for name in "updated", "restored":
            admin.execute(f"DROP DATABASE IF EXISTS {name}")
            admin.execute(f"CREATE DATABASE {name}")
        shared = Path(value(admin, "SELECT setting FROM pg_config WHERE name = 'SHAREDIR'"))
    install(source / "build" / build.name, source)
    try:
        with connect(dbname="updated") as old:
            old.execute("CREATE EXTENSION pdr")
            assert value(old, "SELECT extversion FROM pg_extension WHERE extname = 'pdr'") == (
                source.name)
        psql("updated", ROOT / "tests/zoo.sql", Path(__file__).with_name(f"{source.name}.sql"))
        subprocess.run(["pg_dump", "updated", "-f", dump], check=True)
    finally:
        (shared / f"extension/pdr--{source.name}.sql").unlink()
        install(build, ROOT)
    with connect(dbname="updated") as db:
        db.execute("ALTER EXTENSION pdr UPDATE")
    psql("restored", dump)


@pytest.fixture(params=["updated", "restored"])
def db(release, request):
    with connect(dbname=request.param) as connection, connection.transaction(force_rollback=True):
        yield connection


def test_the_catalog_equals_a_fresh_install(db):
    with connect() as other:
        fresh = rows(other, DEFINITIONS)
    assert set(rows(db, DEFINITIONS)) ^ set(fresh) == set()
    db.execute("ALTER FUNCTION pdr_bounds COST 7")
    assert rows(db, DEFINITIONS) != fresh


def test_every_view_opens_whole(db):
    views = rows(db, "SELECT name, columns FROM before.views")
    assert views
    for name, columns in views:
        cursor = db.execute(f"SELECT * FROM app.{name}")
        assert [column.name for column in cursor.description] == columns, name
        assert cursor.fetchall(), name


def test_a_view_over_pdr_options_keeps_its_values_and_can_be_dumped(db):
    db.execute("CREATE VIEW again AS " + value(db, "SELECT pg_get_viewdef('app.options')"))
    for view in "app.options", "again":
        assert row(db, f"SELECT * FROM {view}") == ("", "bandwidth=0.5", "period=24, bandwidth_y=2")
    assert row(db, "SELECT pdr_options(), pdr_options(period_y => 24)") == ("", "period_y=24")


def test_watches_findings_and_verdicts_are_kept(db):
    for table in "pdr_watches", "pdr_findings", "pdr_reviews", "pdr_runs":
        cursor = db.execute(f"SELECT * FROM before.{table}")
        columns = ", ".join(f"{column.name}::text" for column in cursor.description)
        kept = sorted(rows(db, f"SELECT ({columns})::text FROM before.{table}"))
        assert kept and sorted(rows(db, f"SELECT ({columns})::text FROM {table}")) == kept, table


def test_guards_and_refreshes_go_on(db):
    with pytest.raises(psycopg.errors.CheckViolation), db.transaction():
        db.execute("INSERT INTO app.entries VALUES (0, 'a', 1e9, 1)")
    db.execute("INSERT INTO app.entries VALUES (0, 'a', 50, 1)")
    assert row(db, "SELECT (pdr_check('grouped', 1e9, 'a')).flag, "
                   "(pdr_check('given', 50, given => 1)).flag") == (True, False)
    for watch in "grouped", "given":
        db.execute(f"CALL pdr_refresh('{watch}')")
    assert rows(db, "SELECT error FROM pdr_runs WHERE error IS NOT NULL") == []
    assert rows(db, """SELECT key, status FROM pdr_findings
                       WHERE watch = 'grouped' AND key IN ('1', '2') ORDER BY key""") == [
        ("1", "error"), ("2", "genuine")]


def test_stored_models_answer_as_fresh_fits_do(db):
    db.execute("""CREATE TEMP TABLE fresh AS
        SELECT law, n, pdr_fit(x) AS model, pdr_fit(point(x, y)) AS model2d
        FROM app.draws GROUP BY law, n""")
    assert value(db, """SELECT count(*) FROM (SELECT law, n, model, model2d FROM app.models
                        UNION SELECT * FROM fresh) s""") == value(db, "SELECT count(*) FROM fresh")
    # A rank is never stored, so it shows up cut-offs that an earlier rule gave.
    assert rows(db, """
        SELECT law, n, level, v FROM app.models old JOIN fresh USING (law, n)
        JOIN app.draws USING (law, n), unnest(ARRAY[x, 1.01 * x, -x, x + 15]) v,
             unnest('{0.05,0.01}'::float8[]) level
        WHERE pdr_flag(old.model, v, level) IS DISTINCT FROM (pdr_rank(fresh.model, v) <= level)
        LIMIT 5""") == []
    for answer in ("pdr_summary(%s.model)", "pdr_summary2d(%s.model2d)",
                   "mpr_interval_given(%s.model2d, 0.5, 0.95)"):
        assert rows(db, f"""SELECT law, n FROM app.models old JOIN fresh USING (law, n)
            WHERE {answer % "old"} IS DISTINCT FROM {answer % "fresh"}""") == [], answer
