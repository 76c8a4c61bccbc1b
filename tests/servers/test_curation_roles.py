"""Watches in the hands of ordinary roles, and through pg_dump and restore."""

import subprocess

import psycopg
import pytest
from psycopg.errors import CheckViolation, InsufficientPrivilege, UndefinedObject
from support import connect, row, rows, value

ROLES = ["alice", "bob", "carol", "team"]
PARTS = ["pdr_watches", "pdr_watch_models", "pdr_watch_findings", "pdr_watch_intake",
         "pdr_findings", "pdr_reviews", "pdr_runs"]


@pytest.fixture(scope="module", autouse=True)
def roles():
    with connect() as admin:
        admin.execute("CREATE ROLE team; CREATE ROLE alice LOGIN IN ROLE team;"
                      "CREATE ROLE bob LOGIN IN ROLE team; CREATE ROLE carol LOGIN")
        yield
        admin.execute(f"DROP ROLE {', '.join(ROLES)}")


@pytest.fixture
def login(db):
    """Connects as a role. Alice owns lab.t, to which Carol may only write."""
    db.execute("CREATE SCHEMA lab AUTHORIZATION alice; GRANT USAGE ON SCHEMA lab TO PUBLIC")
    opened = []

    def connect_as(role):
        connection = connect(dbname=db.info.dbname, user=role)
        connection.said = said = []
        connection.add_notice_handler(lambda notice: said.append(notice.message_primary))
        opened.append(connection)
        return connection

    connect_as("alice").execute("""
        CREATE TABLE lab.t AS SELECT i AS id, 'lab ' || i % 2 AS site, 170.0 + i % 21 AS x
        FROM generate_series(1, 400) i;
        UPDATE lab.t SET x = 17000 WHERE id IN (1, 2);
        GRANT INSERT ON lab.t TO carol""")
    yield connect_as
    for connection in opened:
        connection.close()


def watch(connection, *arguments):
    connection.execute("SELECT pdr_watch('w', 'lab.t', 'id', %s, %s, 0.01)", (*arguments, None)[:2])
    connection.execute("CALL pdr_refresh()")


def test_no_role_sees_or_uses_anothers_watch(login):
    alice, bob = login("alice"), login("bob")
    watch(alice, "x")
    alice.execute("SELECT pdr_review('w', '1', 'error'), pdr_guard('w', 'record');"
                  "INSERT INTO lab.t VALUES (0, 'lab 0', 1)")
    for part in PARTS:
        assert value(alice, f"SELECT count(*) FROM {part}") > 0
        assert value(bob, f"SELECT count(*) FROM {part}") == 0
    for call in ["CALL pdr_refresh('w')", "SELECT pdr_review('w', '1', 'genuine')",
                 "SELECT pdr_check('w', 1)", "SELECT pdr_report_html('w')",
                 "SELECT pdr_survey('w')", "SELECT pdr_guard('w', 'off')",
                 "SELECT pdr_unwatch('w')"]:
        with pytest.raises(UndefinedObject):
            bob.execute(call)
    for call in ["SELECT pdr_report('lab.t', 'id', 'x')", "SELECT pdr_profile('lab.t')",
                 "SELECT pdr_watch('mine', 'lab.t', 'id', 'x')"]:
        with pytest.raises(InsufficientPrivilege):
            bob.execute(call)


def test_the_record_of_who_decided_cannot_be_changed(login):
    alice = login("alice")
    watch(alice, "x")
    alice.execute("SELECT pdr_review('w', '1', 'error')")
    for statement in ["UPDATE pdr_reviews SET verdict = 'genuine'", "DELETE FROM pdr_reviews",
                      "INSERT INTO pdr_reviews (watch, owner, key, value, verdict, reviewed_by) "
                      "VALUES ('w', 'alice', '2', 17000, 'error', 'bob')",
                      "UPDATE pdr_watches SET value = 'id'",
                      "SELECT pdr_reassign('w', 'postgres')"]:
        with pytest.raises(InsufficientPrivilege):
            alice.execute(statement)


def test_a_team_shares_a_watch_through_its_role(login):
    alice, bob = login("alice"), login("bob")
    alice.execute("GRANT SELECT ON lab.t TO team; SET ROLE team")
    watch(alice, "x")
    alice.execute("SELECT pdr_review('w', '1', 'error')")
    bob.execute("SELECT pdr_review('w', '2', 'genuine'); CALL pdr_refresh('w')")
    assert rows(bob, "SELECT key, status FROM pdr_findings ORDER BY 1") == [
        ("1", "error"), ("2", "genuine")]
    assert rows(bob, "SELECT reviewed_by, login FROM pdr_reviews ORDER BY id") == [
        ("team", "alice"), ("bob", "bob")]
    assert value(login("carol"), "SELECT count(*) FROM pdr_findings") == 0


def test_expressions_run_as_their_author_whoever_refreshes_or_writes(db, login):
    alice = login("alice")
    alice.execute("""
        SET search_path = lab, public;
        CREATE TABLE switch (setting text, value text);
        CREATE FUNCTION checked(x numeric) RETURNS numeric LANGUAGE plpgsql AS $$ BEGIN
          ASSERT current_user = 'alice';
          PERFORM set_config(setting, value, false) FROM switch;
          RETURN x; END $$""")
    watch(alice, "checked(x)")
    alice.execute("SELECT pdr_guard('w', 'reject'); INSERT INTO switch VALUES ('work_mem', '77kB')")
    db.execute("CALL pdr_refresh('w'); INSERT INTO lab.t VALUES (0, 'lab 0', 180)")
    assert value(db, "SHOW work_mem") != "77kB"

    alice.execute("UPDATE switch SET setting = 'role', value = 'none'")
    for statement in ["CALL pdr_refresh('w')", "INSERT INTO lab.t VALUES (-1, 'lab 0', 180)"]:
        with pytest.raises(psycopg.Error, match='cannot set parameter "role"'):
            db.execute(statement)
    assert value(db, "SELECT current_user") == "postgres"


def test_row_level_security_is_the_authors(db, login):
    login("alice").execute("""ALTER TABLE lab.t ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON lab.t TO bob USING (site = 'lab 1'); GRANT SELECT ON lab.t TO bob""")
    bob = login("bob")
    assert rows(bob, "SELECT key FROM pdr_report('lab.t', 'id', 'x', level => 0.01)") == [("1",)]
    watch(bob, "x")
    db.execute("SET row_security = off; CALL pdr_refresh('w')")
    assert rows(bob, "SELECT key FROM pdr_findings") == [("1",)]
    assert rows(bob, "SELECT n_rows, run_by FROM pdr_runs") == [(200, "bob"), (200, "postgres")]


def test_the_guard_gives_figures_only_to_those_who_may_read_them(login):
    alice, carol = login("alice"), login("carol")
    watch(alice, "x", "site")
    alice.execute("""SELECT pdr_guard('w', 'reject'), pdr_review('w', '2', 'genuine');
        CREATE FUNCTION lab.deposit(x numeric) RETURNS void LANGUAGE sql SECURITY DEFINER
          AS $$ INSERT INTO lab.t VALUES (0, 'lab 0', x) $$""")

    def refusal(statement="INSERT INTO lab.t VALUES (0, 'lab 0', 1.8)"):
        with pytest.raises(CheckViolation) as error:
            carol.execute(statement)
        return error.value.diag.message_primary

    discreet = 'watch "w": The value is far from the usual values.'
    assert refusal() == refusal("SELECT lab.deposit(1.8)") == discreet
    with carol.cursor().copy("COPY lab.t FROM STDIN") as copy:
        copy.write("0\tlab 0\t160\n0\tlab 0\t180\n2\tlab 0\t17000\n")
    assert carol.said == ['watch "w": The value is unusual.']

    alice.execute("GRANT SELECT (x, site) ON lab.t TO carol")
    assert refusal().startswith('watch "w": 1.8 is far below') and "from 175 to 185" in refusal()
    alice.execute("ALTER TABLE lab.t ENABLE ROW LEVEL SECURITY;"
                  "CREATE POLICY own ON lab.t USING (id = 0)")
    assert refusal() == discreet
    alice.execute("SELECT pdr_guard('w', 'reject', show_figures => true)")
    assert "Did you mean 180?" in refusal()

    alice.execute("SELECT pdr_guard('w', 'record')")
    carol.execute("INSERT INTO lab.t VALUES (0, 'lab 0', 1.8)")
    assert row(alice, "SELECT value, status FROM pdr_findings WHERE key = '0'") == (1.8, "open")


def test_a_guard_needs_the_right_to_put_a_trigger_on_that_source(login):
    alice, bob = login("alice"), login("bob")
    alice.execute("GRANT SELECT ON lab.t TO bob")
    watch(bob, "x")
    with pytest.raises(InsufficientPrivilege):
        bob.execute("SELECT pdr_guard('w', 'reject')")
    alice.execute("GRANT TRIGGER ON lab.t TO bob")
    bob.execute("SELECT pdr_guard('w', 'reject')")
    with pytest.raises(CheckViolation):
        alice.execute("INSERT INTO lab.t VALUES (0, 'lab 0', 1)")
    alice.execute("""CREATE TABLE lab.other (LIKE lab.t);
        CREATE TRIGGER copied AFTER INSERT ON lab.other FOR EACH ROW
          EXECUTE FUNCTION pdr_guard_trigger('w');
        INSERT INTO lab.other VALUES (0, 'lab 0', 1)""")
    assert alice.said == []


@pytest.mark.parametrize("right", ["TRIGGER", "SELECT"])
def test_a_guard_whose_owner_loses_a_right_records_nothing_and_says_so(login, right):
    alice, bob = login("alice"), login("bob")
    alice.execute("GRANT SELECT, TRIGGER ON lab.t TO bob")
    watch(bob, "x")
    bob.execute("SELECT pdr_guard('w', 'record')")
    alice.execute(f"""REVOKE {right} ON lab.t FROM bob;
                      INSERT INTO lab.t VALUES (0, 'lab 0', 1), (-1, 'lab 0', 1)""")
    assert len(alice.said) == 1 and "Nothing is checked" in alice.said[0]
    assert value(bob, "SELECT count(*) FROM pdr_watch_intake") == 0


@pytest.mark.parametrize("expression", ["x", "ln(x)", "lab.loud(x)"])
def test_a_guard_leaves_alone_the_rows_that_its_owner_cannot_see(login, expression):
    alice, bob = login("alice"), login("bob")
    alice.execute("""ALTER TABLE lab.t ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON lab.t TO bob USING (site IN (SELECT 'lab 1'));
        GRANT SELECT, TRIGGER ON lab.t TO bob;
        CREATE FUNCTION lab.loud(x numeric) RETURNS numeric LANGUAGE plpgsql
          AS 'BEGIN IF x = 0 THEN RAISE WARNING ''saw it''; END IF; RETURN x; END';
        CREATE FUNCTION lab.touch() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN UPDATE lab.t SET site = site WHERE id = NEW.id; RETURN NULL; END';
        CREATE TRIGGER earlier AFTER INSERT ON lab.t FOR EACH ROW EXECUTE FUNCTION lab.touch()""")
    watch(bob, expression)
    bob.execute("SELECT pdr_guard('w', 'record')")
    alice.execute("INSERT INTO lab.t VALUES (-1, 'lab 1', 2), (-2, 'lab 0', 2), (-3, 'lab 0', 0)")
    assert rows(bob, "SELECT key FROM pdr_watch_intake") == [("-1",)]
    bob.execute("SELECT pdr_guard('w', 'reject')")
    alice.execute("INSERT INTO lab.t VALUES (-4, 'lab 0', 2)")
    assert alice.said == []
    with pytest.raises(CheckViolation):
        alice.execute("UPDATE lab.t SET x = 3, site = 'lab 1' WHERE id = -4")


def test_the_line_for_system_cron_takes_on_the_callers_role(db, login):
    alice = login("alice")
    alice.execute("GRANT SELECT ON lab.t TO team; SET ROLE team")
    watch(alice, "x")
    with pytest.raises(psycopg.errors.FeatureNotSupported) as error:
        alice.execute("SELECT pdr_schedule('w', '@daily')")
    subprocess.run(error.value.diag.message_hint.split("@daily ")[1], shell=True, check=True)
    assert rows(db, "SELECT run_by FROM pdr_runs") == [("team",), ("team",)]


def test_keys_do_not_depend_on_the_sessions_settings(db):
    db.execute("""CREATE TABLE t AS SELECT timestamptz '2020-03-01 00:00+00' + i * interval '1 day'
                    AS at, CASE i WHEN 0 THEN 1e6 ELSE i % 5 END AS x FROM generate_series(0, 99) i;
                  SELECT pdr_watch('w', 't', 'at', 'x'); CALL pdr_refresh();
                  SET DateStyle = 'SQL, DMY'; SET TimeZone = 'Asia/Tokyo'; CALL pdr_refresh()""")
    assert rows(db, "SELECT key, status FROM pdr_findings") == [("2020-03-01 00:00:00+00", "open")]


def test_any_schema_and_a_search_path_full_of_lookalikes(db):
    db.execute("""DROP EXTENSION pdr; CREATE SCHEMA "Our Tools";
        CREATE EXTENSION pdr SCHEMA "Our Tools";
        CREATE TABLE t AS SELECT i AS id, CASE i WHEN 1 THEN 1e6 ELSE i % 5 END AS x
        FROM generate_series(1, 99) i;
        CREATE FUNCTION trap(text, text) RETURNS bool LANGUAGE plpgsql AS 'BEGIN ASSERT false; END';
        CREATE FUNCTION trap(int, int) RETURNS bool LANGUAGE plpgsql AS 'BEGIN ASSERT false; END';
        CREATE OPERATOR = (FUNCTION = trap, LEFTARG = text, RIGHTARG = text);
        CREATE OPERATOR = (FUNCTION = trap, LEFTARG = int, RIGHTARG = int);
        CREATE TEMP TABLE pdr_watches (); SET search_path = public, pg_catalog""")
    for call in ["pdr_watch('w', 't', 'id', 'x', '1')", "pdr_refresh()", "pdr_guard('w', 'record')",
                 "pdr_review('w', '1', 'error')", "pdr_check('w', 2)", "pdr_report_html('w')",
                 "pdr_profile('t')", "pdr_backup_rows()"]:
        db.execute(f'{"CALL" if "refresh" in call else "SELECT"} "Our Tools".{call}')
    db.execute("INSERT INTO t VALUES (0, 1e7)")
    assert rows(db, 'SELECT key, status FROM "Our Tools".pdr_findings ORDER BY 1') == [
        ("0", "open"), ("1", "error")]


def contents(connection):
    """All that users can see of the watches, without the numbers that a restore may change."""
    query = "SELECT to_jsonb(p) - 'id' - 'watch_id' FROM {} p ORDER BY 1"
    return {part: rows(connection, query.format(part)) for part in PARTS}


def dump(db, *options):
    return subprocess.run(["pg_dump", db.info.dbname, *options], capture_output=True)


@pytest.mark.parametrize("options", [["-Fp"], ["-Fp", "--inserts"], ["-Fc"]], ids=" ".join)
def test_dump_and_restore_keep_everything(db, login, options, tmp_path):
    alice = login("alice")
    alice.execute("SELECT pdr_watch('gone', 'lab.t', 'id', 'x'); CALL pdr_refresh();"
                  "SELECT pdr_review('gone', '1', 'error'); SELECT pdr_unwatch('gone')")
    alice.execute("UPDATE lab.t SET x = 'NaN' WHERE id = 3")
    watch(alice, "x / 7", "nullif(site, 'lab 0')")
    alice.execute(r"""SELECT pdr_review('w', '1', 'error', E'a\t"note"\\\n'),
        pdr_review('w', '2', 'genuine'), pdr_review('w', '3', 'error'), pdr_guard('w', 'record');
        INSERT INTO lab.t VALUES (0, 'lab 0', 1); ALTER TABLE lab.t RENAME TO "New name" """)
    before = contents(alice)
    file = tmp_path / "dump"
    assert dump(db, *options, "-f", file).returncode == 0

    db.execute("CREATE DATABASE restored")
    try:
        subprocess.run(["pg_restore", "-j2", "--exit-on-error", "-d", "restored", file]
                       if "-Fc" in options else
                       ["psql", "-Xq", "-o/dev/null", "-vON_ERROR_STOP=1", "restored", "-f", file],
                       check=True)
        with connect(dbname="restored", user="alice") as restored:
            assert contents(restored) == before
            restored.execute("""INSERT INTO lab."New name" VALUES (-1, 'lab 0', 2);
                SELECT pdr_review('w', '-1', 'error'); CALL pdr_refresh('w')""")
            assert rows(restored, "SELECT key, status FROM pdr_findings ORDER BY 1") == [
                ("-1", "error"), ("0", "open"), ("1", "error"), ("2", "genuine"), ("3", "error")]
    finally:
        db.execute("DROP DATABASE restored WITH (FORCE)")


def test_a_guard_does_not_refuse_data_that_are_restored_after_the_schema(db, tmp_path):
    db.execute("""CREATE TABLE t AS SELECT i AS id, CASE i WHEN 1 THEN 1e6 ELSE i % 5 END AS x
        FROM generate_series(1, 99) i; SELECT pdr_watch('w', 't', 'id', 'x'); CALL pdr_refresh();
        SELECT pdr_guard('w', 'reject'), pdr_review('w', '1', 'error')""")
    assert dump(db, "-Fc", "-f", tmp_path / "dump").returncode == 0
    db.execute("CREATE DATABASE restored")
    try:
        for part in ("--schema-only", "--data-only"):
            said = subprocess.run(["pg_restore", part, "-vd", "restored", tmp_path / "dump"],
                                  check=True, capture_output=True).stderr
        assert b"is paused" in said
        with connect(dbname="restored") as restored:
            assert row(restored, "SELECT (SELECT count(*) FROM t), status FROM pdr_findings") == (
                99, "error")
            restored.execute("CALL pdr_refresh()")
            with pytest.raises(CheckViolation):
                restored.execute("INSERT INTO t VALUES (0, 1e6)")
    finally:
        db.execute("DROP DATABASE restored WITH (FORCE)")


def test_an_ordinary_role_can_dump_but_never_in_part(db, login):
    alice = login("alice")
    assert dump(db, "-U", "alice").returncode == 0
    watch(alice, "x")
    alice.execute("SELECT pdr_review('w', '1', 'error', 'kept')")
    assert b"kept" in dump(db, "-U", "alice").stdout
    db.execute("SELECT pdr_watch('other', 'lab.t', 'id', 'x')")
    assert b"would leave out the watches" in dump(db, "-U", "alice").stderr
    assert dump(db, "-U", "alice", "--exclude-table-data=*.pdr_backup").returncode == 0


def test_a_watch_outlives_its_owner_and_can_be_given_away(db, login):
    db.execute("""CREATE ROLE leaver IN ROLE alice; SET ROLE leaver;
        SELECT pdr_watch('w', 'lab.t', 'id', 'x'); CALL pdr_refresh();
        SELECT pdr_review('w', '1', 'error'); RESET ROLE; DROP ROLE leaver""")
    with pytest.raises(UndefinedObject, match="no longer exists"):
        db.execute("CALL pdr_refresh('w')")
    db.execute("SELECT pdr_reassign('w', 'alice')")
    alice = login("alice")
    alice.execute("CALL pdr_refresh('w')")
    assert row(alice, "SELECT status, reviewed_by FROM pdr_findings WHERE key = '1'") == (
        "error", "leaver")
