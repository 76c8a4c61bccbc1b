"""Installing and removing the extension."""

import json
import re

import psycopg
import pytest
from support import ROOT, connect, rows, value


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
