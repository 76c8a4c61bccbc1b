"""Stored models on the paper's data, and on their way between servers and versions."""

import subprocess

import psycopg
import pytest
from support import SANDBOX, check_cancels, connect, published, row, rows, server, value

NORMS = """CREATE TABLE norms AS
    SELECT g, pdr_fit(exp(sin(i)), pdr_options(adjust => g)) AS model, pdr_options(adjust => g) AS o
    FROM generate_series(1, 3) g, generate_series(1, (30 ^ g)::int) i GROUP BY g"""
CONTENTS = """SELECT g, model::text, o::text, pdr_rank(model, 1), mpr_interval(model)
    FROM norms ORDER BY g"""


def test_summaries_match_the_paper(pdb):
    names = {"n": "n", "mean": "mean", "sd": "sd", "skewness": "skewness", "kurtosis": "kurtosis",
             "min": "min", "max": "max", "q1": "Q1", "median": "median", "q3": "Q3", "mode": "mode",
             "coalesce(low_5, -999)": "outlier_left_highest_0.05",
             "coalesce(high_5, 999)": "outlier_right_lowest_0.05",
             "coalesce(low_1, -999)": "outlier_left_highest_0.01",
             "coalesce(high_1, 999)": "outlier_right_lowest_0.01",
             "coalesce(low, -999)": "outlier_left_highest_0.01",
             "coalesce(high, 999)": "outlier_right_lowest_0.01"}
    ours = rows(pdb, f"""SELECT item, {", ".join(names)}
        FROM (SELECT item, pdr_fit(value) AS model FROM measurements GROUP BY item) models,
             pdr_summary(model), pdr_bounds(model, 0.01)""")
    assert {item: figures for item, *figures in ours} == {
        item: pytest.approx([line[name] for name in names.values()], abs=0.000501)
        for item, line in published("R/summary.csv").items()}


def test_islands_of_molecular_weight(pdb):
    islands = rows(pdb, """SELECT lower(range)::float8 / 1000, upper(range)::float8 / 1000
        FROM pdr_clusters((SELECT pdr_fit(weight) FROM entries), 0.01)
        WHERE lower(range) > 690e3""")
    assert islands == [pytest.approx(ends, abs=1) for ends in [(699, 712), (717, 741), (777, 793)]]


@pytest.mark.parametrize("form", ["text", "binary"])
def test_copy(db, form):
    db.execute(NORMS)
    before = rows(db, CONTENTS)
    with db.cursor().copy(f"COPY norms TO STDOUT (FORMAT {form})") as copy:
        data = b"".join(copy)
    db.execute("TRUNCATE norms")
    with db.cursor().copy(f"COPY norms FROM STDIN (FORMAT {form})") as copy:
        copy.write(data)
    assert rows(db, CONTENTS) == before


def test_a_damaged_binary_model_is_refused(db):
    db.execute(NORMS)
    with db.cursor().copy("COPY (SELECT model FROM norms) TO STDOUT (FORMAT binary)") as copy:
        data = bytearray(b"".join(copy))
    data[-100] ^= 1
    with pytest.raises(psycopg.errors.InvalidBinaryRepresentation, match="checksum"):
        with db.cursor().copy("COPY norms (model) FROM STDIN (FORMAT binary)") as copy:
            copy.write(data)


def test_dump_and_restore(db):
    db.execute(NORMS)
    dump = subprocess.check_output(["pg_dump", "-Fc", db.info.dbname])
    db.execute("CREATE DATABASE restored_models")
    subprocess.run(["pg_restore", "-e", "-d", "restored_models"], input=dump, check=True)
    with connect(dbname="restored_models") as restored:
        assert rows(restored, CONTENTS) == rows(db, CONTENTS)
    db.execute("DROP DATABASE restored_models WITH (FORCE)")


def test_pg_upgrade(request):
    server("start", "old")
    with connect("old") as old:
        old.execute(f"CREATE EXTENSION pdr; {NORMS}")
        before = rows(old, CONTENTS)
        binaries = value(old, "SELECT setting FROM pg_config WHERE name = 'BINDIR'")
    server("stop", "old")
    server("init", "new")
    server("run", "pg_upgrade", "-U", "postgres", "-b", binaries, "-B", binaries,
           "-d", SANDBOX / "old", "-D", SANDBOX / "new", "--socketdir", SANDBOX)
    server("start", "new")
    request.addfinalizer(lambda: server("stop", "new"))
    with connect("new") as new:
        assert rows(new, CONTENTS) == before


def test_fits_run_on_the_shards(db, start_server):
    source = """SELECT i % 2 AS site, i % 3 AS method, exp(sin(i)) AS x
                FROM generate_series(1, 9000) i"""
    db.execute("""CREATE EXTENSION postgres_fdw; SET enable_partitionwise_aggregate = on;
                  CREATE TABLE entries (site int, method int, x float8) PARTITION BY LIST (site)""")
    for site in (0, 1):
        name = start_server()
        with connect(name) as shard:
            shard.execute(f"CREATE TABLE entries AS SELECT * FROM ({source}) s WHERE site = {site}")
        db.execute(f"""
            CREATE SERVER s{site} FOREIGN DATA WRAPPER postgres_fdw
              OPTIONS (host '{SANDBOX / name}', dbname 'postgres', extensions 'pdr');
            CREATE USER MAPPING FOR CURRENT_USER SERVER s{site};
            CREATE FOREIGN TABLE entries_{site} PARTITION OF entries FOR VALUES IN ({site})
              SERVER s{site} OPTIONS (table_name 'entries')""")
    fit = "pdr_fit(x, pdr_options(lower_limit => 0.4))"
    merged = f"""SELECT method, pdr_merge(model)::text
        FROM (SELECT method, {fit} AS model FROM entries GROUP BY site, method) parts
        GROUP BY method ORDER BY method"""
    remote = [line for line, in rows(db, f"EXPLAIN VERBOSE {merged}") if "Remote SQL" in line]
    assert len(remote) == 2 and all("pdr_fit(" in line for line in remote), remote
    assert rows(db, merged) == rows(
        db, f"SELECT method, {fit}::text FROM ({source}) s GROUP BY method ORDER BY method")


def test_the_cache_is_bounded(db):
    db.execute("SET pdr.model_cache_size = '4MB'")
    assert row(db, """SELECT count(pdr_rank(model, 0)), count(pdr_flag(model, 0))
        FROM (SELECT pdr_fit(random()) AS model FROM generate_series(1, 1000000) i
              GROUP BY i % 500) s""") == (500, 500)
    held = value(db, "SELECT sum(total_bytes) FROM pg_backend_memory_contexts "
                     "WHERE name = 'pdr model cache'")
    assert 1 << 20 < held <= 4 << 20


def test_opening_and_merging_can_be_cancelled(db):
    db.execute("""SET pdr.model_cache_size = '64kB'; SET max_parallel_workers_per_gather = 0;
        CREATE UNLOGGED TABLE norms AS SELECT pdr_fit(tan(3 * random())) AS model
        FROM (SELECT generate_series(1, 4000000) AS i) s GROUP BY i % 2""")
    check_cancels(db, "SELECT pdr_rank(pdr_merge(model)::text::pdr_model, 1), "
                      "pdr_rank((SELECT pdr_fit(1)), 1) FROM norms")
