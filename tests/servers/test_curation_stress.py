"""Refreshes that overlap, are cancelled, are killed, or come from a scheduler."""

import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from support import check_cancels, connect, row, rows, server, value, wait_until
from test_runtime_extremes import COLUMNS, NUMBERS, OPTIONS

TABLE = """CREATE TABLE t (id bigserial PRIMARY KEY, g int, x float8);
    INSERT INTO t (g, x) SELECT i % 3, CASE WHEN i <= 50 THEN 1000 * i ELSE 10 + i % 997 / 100.0 END
    FROM generate_series(1, {}) i;
    SELECT pdr_watch('w', 't', 'id', 'x', 'g')"""
FINDINGS = "SELECT * FROM pdr_findings ORDER BY watch, key"
REPORT_DIFFERS = """
    SELECT count(*) FROM pdr_report('t', 'id', 'x', 'g') r
    FULL JOIN (SELECT * FROM pdr_findings WHERE status <> 'resolved'
               AND reason NOT LIKE 'no longer%') f
      USING (key) WHERE (r.value, r.rank, r.reason) IS DISTINCT FROM (f.value, f.rank, f.reason)"""


def wait_for_a_lock(db):
    wait_until(lambda: value(db, "SELECT count(*) FROM pg_locks WHERE NOT granted"))


def test_two_refreshes_take_turns_and_block_neither_reviews_nor_writers(db):
    db.execute(TABLE.format(3000) + "; CALL pdr_refresh(); SELECT pdr_guard('w', 'record');"
               "UPDATE t SET x = -5 WHERE id = 100")
    with connect(dbname=db.info.dbname) as first, connect(dbname=db.info.dbname) as second, \
            ThreadPoolExecutor(1) as pool:
        with first.transaction():
            first.execute("CALL pdr_refresh('w')")
            waiting = pool.submit(second.execute, "CALL pdr_refresh('w')")
            wait_for_a_lock(db)
            db.execute("""SET lock_timeout = '5s'; SELECT pdr_review('w', '100', 'error');
                          UPDATE t SET x = -7 WHERE id = 1""")
        waiting.result()
    assert rows(db, "SELECT '100' = ANY (new_keys), '1' = ANY (new_keys) FROM pdr_runs "
                    "ORDER BY id OFFSET 1") == [(True, False), (False, True)]
    assert value(db, "SELECT status FROM pdr_findings WHERE key = '100'") == "error"
    assert value(db, REPORT_DIFFERS) == 0


def test_a_guard_in_another_session_follows_each_refresh(db):
    db.execute(TABLE.format(3000) + "; CALL pdr_refresh(); SELECT pdr_guard('w', 'reject')")
    with connect(dbname=db.info.dbname) as writer:
        writer.execute("INSERT INTO t (g, x) VALUES (1, 15)")
        db.execute("""BEGIN; SELECT pdr_guard('w', 'off'); UPDATE t SET x = x * 100;
                      CALL pdr_refresh(); SELECT pdr_guard('w', 'reject'); COMMIT""")
        writer.execute("INSERT INTO t (g, x) VALUES (1, 1500)")
        with pytest.raises(psycopg.errors.CheckViolation, match="Did you mean 1500"):
            writer.execute("INSERT INTO t (g, x) VALUES (1, 15)")


@pytest.mark.parametrize("stage", ["pdr_watch_findings", "pdr_runs"])
def test_a_server_killed_during_a_refresh_loses_nothing(start_server, stage):
    name = start_server()
    with connect(name) as db, connect(name) as blocker, connect(name) as refresher, \
            ThreadPoolExecutor(1) as pool:
        db.execute(TABLE.format(3000) + "; CALL pdr_refresh()")
        db.execute("""SELECT pdr_review('w', key, 'error') FROM pdr_findings WHERE priority < 20;
                      UPDATE t SET x = x * 1.5 WHERE id % 2 = 0""")
        findings, models = rows(db, FINDINGS), rows(db, "TABLE pdr_watch_models")
        # A lock stops it in the middle of writing its findings, or with all else written.
        blocker.execute("BEGIN; " + ("LOCK pdr_runs IN SHARE MODE" if stage == "pdr_runs" else
                                     f"SELECT FROM {stage} WHERE key = '30' FOR UPDATE"))
        refresh = pool.submit(refresher.execute, "CALL pdr_refresh()")
        wait_for_a_lock(db)
        db.execute("SELECT pdr_review('w', '1', 'genuine', 'just in time')")
        server("stop", name, "immediate")
        assert isinstance(refresh.exception(), psycopg.OperationalError)
        blocker.close()
    server("start", name)
    with connect(name) as db:
        assert rows(db, FINDINGS)[1:] == findings[1:]  # the first has the late verdict
        assert rows(db, "TABLE pdr_watch_models") == models
        db.execute("CALL pdr_refresh('w')")
        assert value(db, REPORT_DIFFERS) == 0
        assert row(db, "SELECT status, note FROM pdr_findings WHERE key = '1'") == (
            "genuine", "just in time")
        assert value(db, "SELECT count(*) FROM pdr_reviews") == 20
        assert value(db, "SELECT count(*) FROM pdr_runs") == 2


@pytest.mark.parametrize("action", ["record", "warn"])
def test_no_verdict_is_lost_under_pgbench(db, action, tmp_path):
    db.execute(TABLE.format(3000) + f"""; CALL pdr_refresh(); SELECT pdr_guard('w', '{action}');
        CREATE TABLE decided (key text, verdict text)""")
    scripts = {
        "insert@20": "INSERT INTO t (g, x) "
                     "VALUES (floor(random() * 3), 15 * exp(tan(random() * 3 - 1.5) / 9))",
        "update@10": "\\set id random(51, 3000)\nUPDATE t SET x = 30 * random() WHERE id = :id",
        "refresh@2": "CALL pdr_refresh('w')",
        # Each client decides on keys of its own, and writes down what it decided.
        "review@20": """\\set key 1 + 6 * random(0, 7) + :client_id
            WITH v AS (INSERT INTO decided SELECT :key, CASE WHEN random() < 0.5 THEN 'error'
                       ELSE 'genuine' END RETURNING *)
            SELECT pdr_review('w', key, verdict) FROM v""",
    }
    for name, script in scripts.items():
        (tmp_path / name.split("@")[0]).write_text(script + ";\n")
    run = subprocess.run(["pgbench", "-n", "-c6", "-t150", db.info.dbname,
                          *(f"-f{name}" for name in scripts)], cwd=tmp_path, text=True,
                         capture_output=True)
    assert run.returncode == 0 and "processed: 900/900" in run.stdout, run.stderr[-2000:]

    db.execute("CALL pdr_refresh('w')")
    tally = "SELECT key::text COLLATE \"C\", verdict, count(*) FROM {} GROUP BY 1, 2 ORDER BY 1, 2"
    assert rows(db, tally.format("pdr_reviews")) == rows(db, tally.format("decided"))
    latest = rows(db, "SELECT DISTINCT ON (key) key, verdict FROM pdr_reviews "
                      "ORDER BY key, id DESC")
    assert len(latest) > 40
    assert rows(db, "SELECT key, status FROM pdr_findings WHERE reviewed_at IS NOT NULL "
                    "ORDER BY key") == latest
    runs, failures = row(db, "SELECT count(*), count(error) FROM pdr_runs")
    assert runs > 10 and failures == 0
    assert value(db, REPORT_DIFFERS) == 0


def test_a_long_report_stops_when_cancelled(db):
    db.execute("""SET jit = off; CREATE UNLOGGED TABLE t AS
        SELECT i AS id, tan(3 * random()) AS x FROM generate_series(1, 700000) i""")
    check_cancels(db, "SELECT max(reason) FROM pdr_report('t', 'id', 'x', 'id % 2', 0.3)")


@pytest.mark.parametrize("given", [None, "y"])
def test_extreme_columns_and_options_through_a_watch(db, given):
    db.execute("CREATE TABLE t (id serial, g text, x float8, y float8)")
    for name, column in COLUMNS.items():
        db.execute("INSERT INTO t (g, x, y) SELECT %s, unnest(%s::float8[]), unnest(%s::float8[])",
                   (name, column, column[7:] + column[:7]))
    watched = 0
    for options in OPTIONS:
        try:
            db.execute("SELECT pdr_watch('w', 't', 'id', 'x', 'g', options => %s, given => %s)",
                       (options, given))
        except psycopg.errors.InvalidParameterValue:
            continue  # the options are for the other number of columns
        watched += 1
        db.execute("CALL pdr_refresh('w')")
        assert value(db, """SELECT count(*) FROM t LEFT JOIN pdr_findings ON key = id::text
            WHERE (x = 'NaN' AND key IS NULL) OR distance < 1 OR distance = 'NaN'""") == 0, options
        assert value(db, """SELECT bool_and(message IS NOT NULL)
            FROM unnest(%s::float8[]) x, unnest(%s::text[]) g,
                 pdr_check('w', x, g, %s::float8 * x)""",
                     NUMBERS, list(COLUMNS), given and 1)
        assert "Worst findings" in value(db, "SELECT pdr_report_html('w', plots => 2)")
        db.execute("SELECT pdr_unwatch('w')")
    assert watched >= 10


def test_memory_is_flat_over_guarded_writes_and_failing_reports(db):
    db.execute(TABLE.format(300) + """; SELECT pdr_watch('sum', 't', 'id', 'ln(x) + 0 * random()');
        CALL pdr_refresh(); SELECT pdr_guard('w', 'reject'), pdr_guard('sum');
        SET client_min_messages = error""")

    def held_after(calls):
        db.execute(f"""DO $$ BEGIN FOR i IN 1..{calls} LOOP
            BEGIN INSERT INTO t (g, x) VALUES (1, i % 30), (1, 'NaN');
            EXCEPTION WHEN check_violation THEN PERFORM pdr_check('w', i, '1'); END;
            BEGIN PERFORM pdr_report('pg_am', '1', '1'); EXCEPTION WHEN unique_violation THEN END;
            END LOOP; END $$""")
        return value(db, "SELECT sum(total_bytes) FROM pg_backend_memory_contexts")

    before = held_after(300)
    assert held_after(3000) - before < 100_000


def test_without_pg_cron_the_error_gives_a_line_that_works(db):
    name = "it's 100%"
    db.execute(TABLE.format(300))
    db.execute("SELECT pdr_watch(%s, 't', 'id', 'x')", (name,))
    with pytest.raises(psycopg.errors.FeatureNotSupported) as error:
        db.execute("SELECT pdr_schedule(%s, '0 3 * * 1')", (name,))
    command = error.value.diag.message_hint.split("0 3 * * 1 ")[1]
    assert "%" not in command.replace("\\%", "")  # cron would end the line there
    subprocess.run(shlex.split(command.replace("\\%", "%")), check=True, capture_output=True)
    assert rows(db, "SELECT watch, n_rows FROM pdr_runs") == [(name, 300)]


def test_pg_cron_fires_an_ordinary_roles_job(db, start_server):
    if not value(db, "SELECT count(*) FROM pg_available_extensions WHERE name = 'pg_cron'"):
        pytest.skip("this PostgreSQL has no pg_cron")
    name = start_server("shared_preload_libraries=pg_cron", "cron.use_background_workers=on")
    with connect(name) as admin:
        admin.execute("""CREATE EXTENSION pg_cron; CREATE ROLE curator LOGIN;
                         GRANT CREATE ON SCHEMA public TO curator""")
        with connect(name, user="curator") as curator:
            curator.execute(TABLE.format(300))
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                curator.execute("SELECT pdr_schedule('w', '* * * * *')")
            admin.execute("GRANT USAGE ON SCHEMA cron TO curator")
            curator.execute("SELECT pdr_schedule('w', '0 0 1 1 *'), pdr_schedule('w', '@reboot')")
    server("stop", name)  # a job for each minute would keep us waiting
    server("start", name, "shared_preload_libraries=pg_cron", "cron.use_background_workers=on")
    with connect(name, user="curator") as curator:
        wait_until(lambda: value(curator, "SELECT bool_or(status = 'succeeded') "
                                          "FROM cron.job_run_details"))
        assert row(curator, "SELECT DISTINCT run_by, n_rows FROM pdr_runs") == ("curator", 300)
        assert value(curator, "SELECT count(*) FROM cron.job") == 1
        curator.execute("SELECT pdr_unwatch('w')")
        assert value(curator, "SELECT count(*) FROM cron.job") == 0
