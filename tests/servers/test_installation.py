"""Installing, updating and removing the extension."""

import json
import re

import psycopg
import pytest
from support import ROOT, connect, rows, value

# Everything in the extension that an upgrade script could get wrong, as lines of text.
DEFINITIONS = """
    SELECT concat_ws(' | ', pg_describe_object(classid, objid, 0),
      (SELECT description FROM pg_description
       WHERE (classoid, objoid, objsubid) = (classid, objid, 0)),
      (SELECT concat(CASE WHEN prokind <> 'a' THEN pg_get_functiondef(oid) END, proacl)
       FROM pg_proc WHERE (tableoid, oid) = (classid, objid)),
      (SELECT concat(aggtransfn, aggfinalfn, aggcombinefn, aggserialfn, aggtransspace, agginitval)
       FROM pg_aggregate WHERE classid = 'pg_proc'::regclass AND aggfnoid = objid),
      (SELECT concat(typstorage, typcategory)
       FROM pg_type WHERE (tableoid, oid) = (classid, objid)),
      (SELECT concat(relacl, reloptions, relrowsecurity, pg_get_viewdef(c.oid),
         c.oid = ANY (extconfig),
         ARRAY(SELECT concat(attname, format_type(atttypid, atttypmod), attnotnull, attacl)
               FROM pg_attribute WHERE attrelid = c.oid AND NOT attisdropped ORDER BY attnum),
         ARRAY(SELECT pg_get_constraintdef(oid)
               FROM pg_constraint WHERE conrelid = c.oid ORDER BY 1),
         ARRAY(SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid ORDER BY 1),
         ARRAY(SELECT concat(polname, pg_get_expr(polqual, c.oid), pg_get_expr(polwithcheck, c.oid))
               FROM pg_policy WHERE polrelid = c.oid ORDER BY 1))
       FROM pg_class c WHERE (c.tableoid, c.oid) = (classid, objid)))
    FROM pg_depend JOIN pg_extension e ON e.oid = refobjid AND extname = 'pdr'
    WHERE deptype = 'e' ORDER BY 1"""


def test_an_updated_install_equals_a_fresh_one(db):
    fresh = rows(db, DEFINITIONS)
    for version, in rows(db, "SELECT version FROM pg_available_extension_versions "
                             "WHERE name = 'pdr'"):
        db.execute(f"DROP EXTENSION pdr; CREATE EXTENSION pdr VERSION '{version}';"
                   "ALTER EXTENSION pdr UPDATE")
        assert rows(db, DEFINITIONS) == fresh, version
    db.execute("ALTER FUNCTION pdr_bounds COST 7")
    assert rows(db, DEFINITIONS) != fresh


def test_any_schema_works_and_dropping_leaves_nothing(db):
    objects = "SELECT (SELECT count(*) FROM pg_proc), (SELECT count(*) FROM pg_type)"
    db.execute('DROP EXTENSION pdr; CREATE SCHEMA "Our Tools"')
    before = rows(db, objects)
    db.execute('CREATE EXTENSION pdr SCHEMA "Our Tools"')
    assert rows(db, """
        SELECT count(*) FILTER (WHERE flag), "Our Tools".mpr_interval("Our Tools".pdr_fit(x))::text
        FROM (SELECT x, "Our Tools".pdr_flag(x, 0.05, "Our Tools".pdr_options(upper_limit => 100))
                        OVER () AS flag FROM generate_series(1, 101) x) s""") == [(7, "{[26,76]}")]
    db.execute("DROP EXTENSION pdr")
    assert rows(db, objects) == before


def test_results_and_parameters_through_psycopg(db):
    mpr, rank = rows(db, "SELECT mpr_interval(x / 10.0, %s), "
                         "pdr_rank(%s) WITHIN GROUP (ORDER BY x) "
                         "FROM generate_series(1, 100) x", 0.5, "1")[0]
    assert [(str(part.lower), str(part.upper)) for part in mpr] == [("2.6", "7.5")]
    assert rank == 0.005
    model = value(db, "SELECT pdr_fit(x, %s::pdr_options) FROM generate_series(1, 100) x",
                  "adjust=2")
    assert value(db, "SELECT pdr_flag(%s::pdr_model, %s)", model, 250) is True
    with pytest.raises(psycopg.errors.InvalidParameterValue) as error:
        db.execute("SELECT pdr_flag(%s::pdr_model, 1, %s)", (model, 5))
    assert error.value.diag.message_hint == "level must be above 0 and below 0.5."


def test_a_misspelt_setting_is_pointed_out(db):
    warnings = []
    with connect(dbname=db.info.dbname) as fresh:  # which has not loaded the library yet
        fresh.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
        fresh.execute("SET pdr.model_cache = '1MB'; SELECT pdr_options()")
    assert len(warnings) == 1 and '"pdr.model_cache"' in warnings[0]
    if db.info.server_version >= 150000:
        with pytest.raises(psycopg.errors.InvalidName):
            db.execute("SET pdr.cache_size = '1MB'")


def test_every_file_names_the_same_version(db):
    meta = json.loads((ROOT / "META.json").read_text())
    assert {meta["version"], meta["provides"]["pdr"]["version"],
            re.search(r"\((.*?)\)", (ROOT / "debian/changelog").read_text())[1],
            re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.M)[1]
            } == {value(db, "SELECT extversion FROM pg_extension WHERE extname = 'pdr'")}
