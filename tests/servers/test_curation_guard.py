"""Guards and verdicts while the source, its types and its family of tables change."""

import pytest
from psycopg.errors import CheckViolation, ProgramLimitExceeded, UndefinedColumn
from support import row, rows, value

USUAL = "SELECT i AS id, 10 + i % 21 / 10.0 AS x FROM generate_series(1, 1000) i"


@pytest.fixture
def said(db):
    messages = []
    db.add_notice_handler(lambda notice: messages.append(notice.message_primary))
    return messages


def guard(db, expression="x", action="reject", more=""):
    db.execute(f"""SELECT pdr_watch('w', 't', 'id', '{expression}' {more}); CALL pdr_refresh();
                   SELECT pdr_guard('w', '{action}')""")


def refuses(db, statement):
    try:
        db.execute(statement)
    except CheckViolation:
        return True
    return False


def statuses(db):
    return dict(rows(db, "SELECT key, status FROM pdr_findings"))


@pytest.mark.parametrize("given", ["99.9::real", "99.9", "'99.9'", "99.9::float8"])
def test_a_review_admits_a_refused_real(db, given):
    db.execute(f"CREATE TABLE t (id int, x real); INSERT INTO t {USUAL}")
    guard(db)
    assert refuses(db, "INSERT INTO t VALUES (0, 99.9)")
    db.execute(f"SELECT pdr_review('w', '0', 'genuine', value => {given})")
    assert not refuses(db, "INSERT INTO t VALUES (0, 99.9)")


def test_a_check_reads_a_real_given_as_it_prints(db):
    db.execute(f"CREATE TABLE t AS {USUAL}")
    guard(db, more=", given => '2 + id % 7 / 10.0'")
    assert "Given 2.3," in value(db, "SELECT message FROM pdr_check('w', 11, given => 2.3::real)")


def test_a_verdict_needs_no_finding_and_lapses_with_its_own(db):
    db.execute(f"CREATE TABLE t AS {USUAL}; UPDATE t SET x = 14 WHERE id = 2")
    guard(db, action="off", more=", level => 0.01")
    db.execute("""SELECT pdr_review('w', '10', 'error', value => 11), pdr_review('w', '2', 'error');
                  CALL pdr_refresh()""")
    assert statuses(db) == {"10": "error", "2": "error"}
    db.execute("SELECT pdr_unwatch('w')")
    guard(db, action="off", more=", level => 0.0001")
    assert statuses(db) == {"10": "error", "2": "error"}

    db.execute("SELECT pdr_unwatch('w')")
    guard(db, action="off", more=", level => 0.01")
    for x, status in [(11, "resolved"), (14, "open")]:
        db.execute(f"UPDATE t SET x = {x} WHERE id = 2; CALL pdr_refresh()")
        assert statuses(db)["2"] == status
    db.execute("INSERT INTO t SELECT -id, 14 FROM t; CALL pdr_refresh()")
    assert statuses(db)["2"] == "resolved"


@pytest.mark.parametrize("steps", [[500, 11], [600]])
def test_a_verdict_on_a_new_value_outlasts_the_keys_earlier_finding(db, steps):
    db.execute(f"CREATE TABLE t AS {USUAL}")
    guard(db, action="off", more=", level => 0.01")
    for x in steps:
        db.execute(f"UPDATE t SET x = {x} WHERE id = 1; CALL pdr_refresh()")
    x = 11 if len(steps) > 1 else 700
    db.execute(f"UPDATE t SET x = {x} WHERE id = 1; SELECT pdr_review('w', '1', 'error', '', {x})")
    for _ in range(2):
        db.execute("CALL pdr_refresh()")
        assert statuses(db) == {"1": "error"}


@pytest.mark.parametrize("cast", ["::real", "::real::float8"])
def test_a_watchs_model_flags_its_findings_among_large_reals(db, cast):
    db.execute(f"""CREATE TABLE t AS SELECT i AS id, (i % 23 / 10.0){cast} AS y,
        (200000.2 + i * 37 % 100 * 10 + i * 53 % 101 * 10){cast} AS x
        FROM generate_series(1, 2000) i""")
    guard(db, action="off", more=", given => 'y'")
    assert value(db, """SELECT bool_and(pdr_flag_given(model2d, x, y))
                        FROM pdr_findings JOIN t ON key = id::text, pdr_watch_models""")


def test_a_guard_follows_its_types(db):
    db.execute(f"""CREATE DOMAIN positive AS float8 CHECK (VALUE > 0);
        CREATE TYPE pair AS (a int, b float8);
        CREATE TABLE t AS SELECT id, (0, x)::pair AS v FROM ({USUAL}) s""")
    guard(db, "(v).b::positive")
    for change in ["", "DROP DOMAIN positive; CREATE DOMAIN positive AS float8 CHECK (VALUE > 0)",
                   "ALTER TYPE pair DROP ATTRIBUTE b, ADD ATTRIBUTE b float8"]:
        db.execute(change)
        assert not refuses(db, "INSERT INTO t VALUES (0, (0, 11))")
        assert refuses(db, "INSERT INTO t VALUES (0, (0, 999))")


def test_only_the_row_that_moved_passes_as_unchanged(db):
    db.execute("""CREATE TABLE top (id int, x float8, g int) PARTITION BY RANGE (g);
        CREATE TABLE outside PARTITION OF top DEFAULT;
        CREATE TABLE t PARTITION OF top FOR VALUES FROM (0) TO (3) PARTITION BY LIST (g);
        CREATE TABLE t0 PARTITION OF t FOR VALUES IN (0);
        CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1);
        CREATE TABLE t2 PARTITION OF t FOR VALUES IN (2);
        INSERT INTO t SELECT i, 11 + sin(i), 0 FROM generate_series(1, 20000) i;
        INSERT INTO t VALUES (0, 999, 0); SET pdr.model_cache_size = '64kB'""")
    guard(db)
    db.execute("""CREATE FUNCTION add() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN INSERT INTO t VALUES (-9, 11, 0); RETURN NULL; END';
        CREATE TRIGGER earlier AFTER INSERT ON t2 FOR EACH ROW EXECUTE FUNCTION add()""")
    assert not refuses(db, "UPDATE t SET g = 2 - id, x = x + id / 100.0 WHERE id IN (0, 1)")
    assert refuses(db, "UPDATE top SET g = 9 WHERE id = 0; INSERT INTO t VALUES (-1, 999, 0)")
    db.execute("UPDATE top SET g = 9 WHERE id = 0")
    assert refuses(db, "INSERT INTO t VALUES (-1, 999, 0)")


def test_a_guard_covers_the_tables_that_inherit(db):
    db.execute(f"""CREATE TABLE t AS {USUAL}; CREATE TABLE child (z int, x numeric, id int);
        ALTER TABLE child INHERIT t; CREATE TABLE grandchild () INHERITS (child);
        INSERT INTO grandchild (id, x) VALUES (0, 11)""")
    guard(db)
    assert refuses(db, "UPDATE t SET x = 999 WHERE id = 0")
    assert refuses(db, "INSERT INTO child VALUES (11, 999, -1)")
    assert not refuses(db, "INSERT INTO child VALUES (999, 11, -1)")
    db.execute("ALTER TABLE child NO INHERIT t; SELECT pdr_unwatch('w')")
    assert value(db, "SELECT count(*) FROM pg_trigger WHERE tgname LIKE 'pdr_guard%'") == 0


def test_a_key_too_long_to_store_stops_no_write(db, said):
    db.execute(f"CREATE TABLE t (id text, x float8); INSERT INTO t {USUAL}")
    guard(db, action="record")
    db.execute("INSERT INTO t SELECT string_agg(md5(id), ''), 999 FROM t")
    assert len(said) == 1 and "999 is far above" in said[0]
    with pytest.raises(ProgramLimitExceeded, match="32000 bytes"):
        db.execute("CALL pdr_refresh('w')")


def test_a_renamed_column_is_not_taken_for_a_keyword(db):
    db.execute(f'CREATE TABLE t AS SELECT *, id % 2 AS "user" FROM ({USUAL}) s')
    guard(db, more=", group_by => 'user'")
    assert row(db, "SELECT min(grp), max(grp) FROM pdr_watch_models") == ("0", "1")
    db.execute('ALTER TABLE t RENAME "user" TO depositor')
    with pytest.raises(UndefinedColumn):
        db.execute("CALL pdr_refresh('w')")


def test_the_page_shows_why_a_value_is_past_its_limit(db):
    db.execute(f"CREATE TABLE t AS {USUAL}; INSERT INTO t VALUES (0, 100.00000000001)")
    guard(db, more=", options => pdr_options(upper_limit => 100)")
    assert ">100.00000000001<" in value(db, "SELECT pdr_report_html('w')")
