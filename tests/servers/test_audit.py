"""The table audit between SQL and its core: rights, plans, shards, cancels, memory and dumps."""

import ctypes
import subprocess
from base64 import b64decode, b64encode

import psycopg
import pytest
from psycopg.errors import FeatureNotSupported, InsufficientPrivilege
from support import SANDBOX, check_cancels, connect, peak_growth, row, rows, value

FINDING = "key, column_name, value, score, kind, expected, suggestion, because, message"
LATERAL = f"SELECT {FINDING} FROM t, pdr_audit_row((SELECT model FROM models), t)"
BY_ROW = f"""SELECT {FINDING} FROM (SELECT (f).* FROM
    (SELECT pdr_audit_row((SELECT model FROM models), t) AS f FROM t) s) s"""


def readings(count):
    """A query for rows that are the same each time. One in 997 has a slipped point."""
    return f"""
        SELECT id, 'site ' || id % 5 AS site, round(x::numeric, 2)::float8 AS x,
               round((2 * x + u)::numeric, 2) * CASE WHEN id % 997 = 0 THEN 100 ELSE 1 END AS y,
               timestamptz '2020-01-01 00:00+00' + (hashint4(id) & 65535) * interval '1 min' AS at
        FROM (SELECT generate_series(1, {count}) AS id) ids,
             LATERAL (SELECT 20 + hashint8(3 * id) / 1e9::float8 + hashint8(7 * id) / 1e9::float8,
                             hashint8(-id) / 4e9::float8) draws (x, u)"""


def make(db, count):
    db.execute(f"CREATE TABLE t AS {readings(count)}; ALTER TABLE t ADD PRIMARY KEY (id);"
               "ANALYZE t")


def fit(db, arguments=""):
    db.execute(f"CREATE TABLE models AS SELECT pdr_audit_fit('t'{arguments}) AS model")


@pytest.fixture
def guest(db):
    """A connection as a role with no rights yet."""
    db.execute("CREATE ROLE guest LOGIN")
    with connect(dbname=db.info.dbname, user="guest") as connection:
        yield connection
    db.execute("DROP OWNED BY guest CASCADE; DROP ROLE guest")


def test_a_role_audits_only_the_columns_that_it_may_read(db, guest):
    make(db, 3000)
    with pytest.raises(InsufficientPrivilege):
        guest.execute("SELECT pdr_audit('t')")
    db.execute("GRANT SELECT (x, y) ON t TO guest")
    found = rows(guest, "SELECT key, column_name FROM pdr_audit('t')")
    assert sorted(found) == sorted(rows(db, "SELECT (x, y)::text, 'y' FROM t WHERE id % 997 = 0"))
    assert rows(guest, """SELECT column_name FROM pdr_audit_columns(pdr_audit_fit('t'))
                          WHERE skipped = 'the role may not read it'""") == [
        ("id",), ("site",), ("at",)]
    for argument in "columns => '{site}'", "key => 'id'", "rules => '{id > 0}'":
        with pytest.raises(InsufficientPrivilege):
            guest.execute(f"SELECT pdr_audit('t', {argument})")


def test_hidden_rows_leave_no_trace(db, guest):
    make(db, 6000)
    db.execute("""CREATE TABLE half AS SELECT * FROM t WHERE id % 2 = 0;
                  ALTER TABLE t ENABLE ROW LEVEL SECURITY; GRANT SELECT ON t TO guest;
                  CREATE POLICY even ON t USING (id % 2 = 0)""")
    for query in ("SELECT * FROM pdr_audit(%s, 'id', top => 50)", "SELECT pdr_audit_fit(%s, 'id')"):
        assert rows(guest, query, "t") == rows(db, query, "half")


def rewritten(model, old, new):
    """The model with one text replaced, and a checksum that matches."""
    class Hash(ctypes.Structure):
        _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]

    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    xxh3.restype = Hash
    whole = b64decode(model)
    assert whole.count(old) == 1 and len(new) <= len(old)
    content = whole[20:].replace(old, new.ljust(len(old)))
    digest = xxh3(content, ctypes.c_size_t(len(content)))
    return b64encode(whole[:4] + (digest.high << 64 | digest.low).to_bytes(16, "big")
                     + content).decode()


def test_a_model_runs_none_of_its_authors_code(db, guest):
    make(db, 100)
    db.execute("CREATE SCHEMA theirs AUTHORIZATION guest; CREATE TABLE secret AS SELECT 1 AS s;"
               "SET search_path = theirs, public")
    guest.execute("""SET search_path = theirs;
        CREATE FUNCTION ran(int) RETURNS boolean LANGUAGE plpgsql IMMUTABLE
          AS $$ BEGIN RAISE 'their code ran'; END $$;
        CREATE DOMAIN checked AS int CHECK (theirs.ran(VALUE));
        CREATE TYPE pair AS (a checked);
        CREATE FUNCTION takes(checked[]) RETURNS boolean LANGUAGE sql RETURN true;
        CREATE OPERATOR ### (FUNCTION = takes, RIGHTARG = checked[]);
        CREATE TYPE mood AS ENUM ('a');
        CREATE FUNCTION words(mood) RETURNS text LANGUAGE sql IMMUTABLE RETURN ran(1)::text;
        CREATE CAST (mood AS text) WITH FUNCTION words""")
    padding = "x" * 90
    model = value(db, "SELECT pdr_audit_fit('t', rules => %s)", [f"site != '{padding}'"])

    def judge(rule):
        forged = rewritten(model, f"(site <> '{padding}'::text)".encode(), rule.encode())
        return rows(db, """SELECT key FROM t, pdr_audit_row(%s::pdr_table_model, t)
                           WHERE kind = 'rule'""", forged)

    assert judge("id <> 5") == [("5",)]
    assert judge("id <> 5 FROM secret WHERE theirs.ran(1)") == [("5",)]
    for rule in ["theirs.ran(1)", "1::theirs.checked > 0", "'{1}'::theirs.checked[] IS NULL",
                 "'(1)'::theirs.pair IS NULL", "theirs.takes('{1}')", "OPERATOR(theirs.###) '{1}'",
                 "'a'::theirs.mood::text = ''", "'a'::theirs.mood || '' = ''",
                 "to_json('a'::theirs.mood) IS NULL", "(SELECT s FROM public.secret) = 1",
                 "table_to_xml('public.secret', true, true, '') IS NULL",
                 "query_to_xml('SELECT theirs.ran(1)', true, true, '') IS NULL",
                 "domain_in('1', 'theirs.checked'::regtype, -1) IS NULL",
                 "set_config('role', 'guest', false) = ''", "pg_read_file('PG_VERSION') = ''"]:
        with pytest.raises(FeatureNotSupported):
            judge(rule)
    for rule in ["ran(1)", "(1).ran", "1::checked > 0", "id", "true; SELECT 1", "count(id) > 0"]:
        with pytest.raises(psycopg.ProgrammingError) as error:
            judge(rule)
        assert error.value.sqlstate.startswith("42"), rule


@pytest.mark.parametrize("count", [3000, 150_000])
@pytest.mark.parametrize("arguments", ["key => 'id'", "exclude => '{id}'"])
def test_results_depend_on_neither_row_order_nor_plan(db, count, arguments):
    db.execute(f"""CREATE TABLE a AS {readings(count)};
        CREATE TABLE b (LIKE a) PARTITION BY HASH (id);
        CREATE TABLE b0 PARTITION OF b FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE b1 PARTITION OF b FOR VALUES WITH (MODULUS 2, REMAINDER 1);
        INSERT INTO b SELECT * FROM a ORDER BY random()""")
    key = "key," if "key" in arguments else ""
    queries = [f"""SELECT priority, {key} value, score, message
                   FROM pdr_audit(%s, {arguments}, rules => '{{x < 24}}', top => 400)""",
               f"SELECT priority, {key} score FROM pdr_audit_rows(%s, {arguments}, top => 900)"]
    first = [rows(db, query, "a") for query in queries]
    db.execute("SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET work_mem = '64kB';"
               "SET min_parallel_table_scan_size = 0")
    assert [rows(db, query, "b") for query in queries] == first


def test_a_heavily_repeated_row_keeps_its_share(db):
    """Whichever side of the sample's ceiling the hash of the common value falls."""
    for common in range(3):
        db.execute(f"""CREATE TABLE t{common} AS
            SELECT CASE WHEN i % 10 < 7 THEN {common} ELSE 1000 + random() END AS x
            FROM generate_series(1, 600000) i""")
        assert value(db, f"SELECT count(*) FROM pdr_audit('t{common}') WHERE key IS NOT NULL") < 5


def test_rows_are_judged_in_parallel_workers_as_the_audit_judges_them(db):
    make(db, 150_000)
    arguments = """, columns => '{site, x, y, "extract(hour FROM at)"}', rules => '{x < 24}'"""
    db.execute("SET TimeZone = 'Asia/Tokyo'")
    fit(db, arguments)
    audited = rows(db, f"SELECT {FINDING} FROM pdr_audit('t'{arguments}) WHERE key IS NOT NULL")
    plan = "\n".join(line for line, in rows(db, f"EXPLAIN {BY_ROW}"))
    assert plan.index("Gather") < plan.index("ProjectSet")  # with the default costs
    db.execute("""SET TimeZone = 'UTC'; SET parallel_leader_participation = off;
                  SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0""")
    for query in BY_ROW, LATERAL:
        node = value(db, f"EXPLAIN (ANALYZE, FORMAT json) {query}")[0]["Plan"]
        while node["Node Type"] != "Gather":
            node = node["Plans"][-1]
        assert node["Workers Launched"] > 0 and node["Actual Rows"] == len(audited) > 150
        assert sorted(rows(db, query)) == sorted(audited)


def test_shards_send_only_their_findings(db, start_server):
    db.execute(f"""CREATE EXTENSION postgres_fdw; CREATE TABLE whole AS {readings(8000)};
        CREATE TABLE t (LIKE whole) PARTITION BY RANGE (id)""")
    for i in 0, 1:
        name = start_server()
        with connect(name) as shard:
            shard.execute(f"""CREATE TABLE t AS SELECT * FROM ({readings(8000)}) s
                                WHERE (id - 1) / 4000 = {i};
                CREATE TABLE models (model pdr_table_model);
                CREATE VIEW findings AS {BY_ROW}""")
        db.execute(f"""
            CREATE SERVER s{i} FOREIGN DATA WRAPPER postgres_fdw
              OPTIONS (host '{SANDBOX / name}', dbname 'postgres', async_capable 'true');
            CREATE USER MAPPING FOR CURRENT_USER SERVER s{i};
            CREATE SCHEMA shard{i};
            IMPORT FOREIGN SCHEMA public LIMIT TO (models, findings) FROM SERVER s{i} INTO shard{i};
            CREATE FOREIGN TABLE t{i} PARTITION OF t
              FOR VALUES FROM ({4000 * i + 1}) TO ({4000 * i + 4001})
              SERVER s{i} OPTIONS (table_name 't')""")
    fit(db, ", 'id'")
    db.execute("INSERT INTO shard0.models TABLE models; INSERT INTO shard1.models TABLE models")
    query = f"SELECT {FINDING} FROM (TABLE shard0.findings UNION ALL TABLE shard1.findings) f"
    audited = rows(db, f"SELECT {FINDING} FROM pdr_audit('whole', 'id')")
    assert sorted(rows(db, query)) == sorted(audited)
    scans = value(db, f"EXPLAIN (ANALYZE, FORMAT json) {query}")[0]["Plan"]["Plans"]
    assert [scan["Node Type"] for scan in scans] == ["Foreign Scan"] * 2
    assert sum(scan["Actual Rows"] for scan in scans) == len(audited) >= 8
    assert value(db, "SELECT key FROM pdr_audit('t0', columns => '{y}') LIMIT 1").count(",") == 4


@pytest.mark.parametrize("query", [
    "SELECT count(*) FROM pdr_audit('t')",
    "SELECT count(*) FROM pdr_audit('t', key => 'ctid', rules => '{x < 20}')",
    "SELECT max(score) FROM pdr_audit_rows('t')",
    f"SELECT count(*) FROM ({BY_ROW}) s"], ids=["audit", "many findings", "rows", "row"])
def test_a_cancel_takes_effect(db, query):
    db.execute("SET max_parallel_workers_per_gather = 0; SET jit = off")
    make(db, 200_000)
    fit(db)
    check_cancels(db, query, tries=4)


def test_memory_does_not_grow_with_the_rows_or_the_findings(db):
    def growth(count):
        db.execute(f"CREATE VIEW v{count} AS {readings(count)}")
        with connect(dbname=db.info.dbname) as fresh:
            return peak_growth(fresh, f"""SELECT count(*)
                FROM pdr_audit('v{count}', 'id', rules => '{{id % 10 > 0}}')""")

    small = growth(200_000)
    assert growth(1_000_000) < small + (8 << 20) < 100 << 20


def test_long_texts_take_little_memory(db):
    db.execute("""CREATE TABLE t AS SELECT i AS id, repeat(md5((i % 3)::text), 6000) AS essay
                  FROM generate_series(1, 1000) i; CREATE VIEW v AS TABLE t""")
    with connect(dbname=db.info.dbname) as fresh:
        assert peak_growth(fresh, "SELECT pdr_audit_rows('t'), pdr_audit_rows('v')") < 32 << 20


def test_calls_and_errors_leave_no_memory_behind(db):
    make(db, 2000)
    fit(db, """, rules => '{"at::date > ''2020-01-09''"}'""")
    db.execute("SET TimeZone = 'Asia/Tokyo'; CREATE VIEW few AS SELECT * FROM t WHERE id < 40")

    def held_after(rounds):
        db.execute(f"""DO $$ BEGIN FOR i IN 1..{rounds} LOOP
            PERFORM count(*) FROM ({BY_ROW}) s;
            PERFORM pdr_audit('few', top => 5), pdr_audit_columns(pdr_audit_fit('few'));
            BEGIN PERFORM pdr_audit('few', rules => '{{"1 / (id - 30) < 2"}}');
            EXCEPTION WHEN division_by_zero THEN NULL; END;
            END LOOP; END $$""")
        return value(db, "SELECT sum(total_bytes) FROM pg_backend_memory_contexts")

    before = held_after(5)
    assert held_after(100) - before < 100_000


def test_a_model_means_the_same_after_dump_and_restore(db):
    make(db, 3000)
    db.execute("""CREATE TYPE grade AS ENUM ('fair', 'good'); ALTER TABLE t ADD grade grade;
                  UPDATE t SET grade = CASE WHEN x > 20 THEN 'good' ELSE 'fair' END::grade""")
    arguments = """, key => '(id, grade)', rules => '{"grade = ''good'' OR x > 16.5"}'"""
    fit(db, arguments)
    found = sorted(rows(db, BY_ROW))
    assert {finding[4] for finding in found} >= {"rule", "unit"}
    copy = db.info.dbname + "_copy"
    db.execute(f"CREATE DATABASE {copy}")
    subprocess.run(["psql", "-Xq", "-o/dev/null", "-vON_ERROR_STOP=1", copy], check=True,
                   input=subprocess.check_output(["pg_dump", db.info.dbname]))
    with connect(dbname=copy) as restored:
        assert sorted(rows(restored, BY_ROW)) == found
        assert row(restored, f"SELECT model = pdr_audit_fit('t'{arguments}) FROM models") == (True,)
    db.execute(f"DROP DATABASE {copy} WITH (FORCE)")
