"""Memory, and what happens when it or the user's patience runs out."""

import os
import resource
import subprocess
import sys

import psycopg
import pytest
from support import cpu_seconds, peak_growth, process_bytes, rows, value

MB = 1 << 20


def numbers(count):
    """Unlike FROM generate_series, this keeps no rows."""
    return f"(SELECT generate_series(1, {count}) AS i) numbers"


@pytest.mark.parametrize("calls", [
    "pdr_flag(x) OVER ()",
    "pdr_rank(x) OVER () + pdr_density(x) OVER () + (pdr_flag(x) OVER ())::int"])
def test_a_window_needs_at_most_48_bytes_a_row(db, calls):
    count = 3_000_000
    assert peak_growth(db, f"""SELECT count(c) FROM (SELECT {calls} AS c
        FROM (SELECT -ln(random()) AS x FROM {numbers(count)}) t) s""") <= 48 * count


def test_an_aggregate_needs_memory_only_for_distinct_values(db):
    assert peak_growth(db, f"""SELECT mpr_interval(round(-30000 * ln(random())) / 1000)
                               FROM {numbers(50_000_000)}""") <= 64 * MB


def test_small_groups_have_small_states(db):
    db.execute("SET work_mem = '4GB'; SET enable_sort = off; SET jit = off")
    assert peak_growth(db, f"""SELECT count(m) FROM (SELECT mpr_interval(random()) AS m
        FROM {numbers(3_000_000)} GROUP BY i / 3) s""") <= 600 * 1_000_000


def timed(db, query):
    """The query's rows, and the CPU time that they took."""
    start = cpu_seconds(db)
    return rows(db, query), cpu_seconds(db) - start


@pytest.mark.parametrize("fitted", ["x", "point(x, i % 3)"])
def test_hashed_merges_cost_no_more_than_sorted_ones(db, fitted):
    db.execute(f"""
        CREATE TABLE parts AS SELECT i / 2 AS g, pdr_fit({fitted}) AS m
        FROM generate_series(0, 79999) i, generate_series(i % 7, i % 7 + 4) x GROUP BY i;
        ANALYZE parts; SET jit = off; SET max_parallel_workers_per_gather = 0""")
    query = """SELECT count(*), sum(hashtext(g || m::text))
               FROM (SELECT g, pdr_merge(m) AS m FROM parts GROUP BY g) s"""
    db.execute("SET enable_hashagg = off")
    wanted, sorted_seconds = timed(db, query)
    db.execute("RESET enable_hashagg; SET enable_sort = off")
    for work_mem in "1GB", "1MB":
        db.execute(f"SET work_mem = '{work_mem}'")
        assert "HashAggregate" in str(rows(db, f"EXPLAIN {query}"))
        got, seconds = timed(db, query)
        assert got == wanted
        assert seconds < 5 * sorted_seconds


@pytest.mark.parametrize("pieces, form, slack", [(200, "m", 5), (20000, "m", 5),
                                                 (20000, "m + '{}'", 20)],
                         ids=["inline", "toasted", "in memory"])
def test_a_range_of_many_pieces_is_not_read_again_for_each_row(db, pieces, form, slack):
    db.execute(f"""
        CREATE TABLE t AS SELECT i % 40 AS g, (i % 1999 / 4.0)::float8 AS x FROM {numbers(200_000)};
        CREATE TABLE many AS SELECT g, range_agg(numrange(g + i, g + i + 0.5)) AS m
        FROM generate_series(0, 39) g, generate_series(1, {pieces}) i GROUP BY g;
        CREATE TABLE one AS SELECT g, nummultirange(range_merge(m)) AS m FROM many;
        SET jit = off; SET max_parallel_workers_per_gather = 0; SET work_mem = '256MB'; ANALYZE""")
    query = f"""SELECT count(*) FILTER (WHERE mpr_contains(m, x))
                FROM t JOIN (SELECT g, {form} AS m FROM %s OFFSET 0) usual USING (g)"""
    _, plain_seconds = timed(db, query % "one")
    got, seconds = timed(db, query % "many")
    assert got == rows(db, f"""SELECT count(*) FROM t
                               WHERE floor(x) - g BETWEEN 1 AND {pieces} AND x - floor(x) < 0.5""")
    assert seconds < slack * plain_seconds + 0.5


def cap_memory(db, headroom):
    """Only the backend's own user may lower its limit without a capability."""
    pid, limit = db.info.backend_pid, process_bytes(db, "VmSize") + headroom
    owner = os.stat(f"/proc/{pid}")
    code = f"import resource; resource.prlimit({pid}, {resource.RLIMIT_AS}, ({limit}, {limit}))"
    subprocess.run([sys.executable, "-c", code], check=True, user=owner.st_uid, group=owner.st_gid)


@pytest.mark.parametrize("call", ["pdr_rank(random()) OVER ()", "mpr_interval(random())"])
def test_out_of_memory_is_an_error(db, call):
    db.execute("SET jit = off")
    value(db, "SELECT mpr_interval(1)")
    cap_memory(db, 64 * MB)
    for _ in range(2):
        with pytest.raises(psycopg.errors.OutOfMemory):
            db.execute(f"SELECT count(c) FROM (SELECT {call} AS c FROM {numbers(4_000_000)}) s")
    assert value(db, f"SELECT mpr_interval(i)::text FROM {numbers(100)}") == "{[26,75]}"
