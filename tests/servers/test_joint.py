"""Two columns on the PDB archive, and what they promise the server."""

import pytest
from support import check_cancels, connect, peak_growth, row, rows, value


def flags(pdb, x, y, call, ids):
    """For each entry: its one-column flags at 0.05, and the call's flag."""
    return rows(pdb, f"""
        SELECT one, other, two FROM (
          SELECT id, pdr_flag({x}) OVER () AS one, pdr_flag({y}) OVER () AS other,
                 {call} OVER () AS two FROM entries) flags WHERE id = ANY (%s)""", ids)


def test_matthews_and_solvent_disagree(pdb):
    found = flags(pdb, "matthews", "solvent", "pdr_flag(point(matthews, solvent), 0.01)",
                  ["1GNU", "1EX1"])
    assert found == [(False, False, True)] * 2


@pytest.mark.parametrize("column, ids", [("protein_b", ["5IXO"]), ("rfree", ["1DDL", "6CLF"])])
def test_values_are_unusual_for_their_resolution(pdb, column, ids):
    found = flags(pdb, column, "resolution", f"pdr_flag_given({column}, resolution, 0.01)", ids)
    assert [(one, two) for one, _, two in found] == [(False, True)] * len(ids)


@pytest.mark.parametrize("column", ["protein_b", "rfree"])
def test_conditional_flags_are_calibrated(pdb, column):
    shares = rows(pdb, f"""
        SELECT avg((flag IS TRUE)::int)::float8 FROM (
          SELECT ntile(10) OVER (ORDER BY resolution, id) AS tenth,
                 pdr_flag_given({column}, resolution) OVER () AS flag
          FROM entries WHERE {column} IS NOT NULL AND resolution IS NOT NULL) flags
        GROUP BY tenth ORDER BY tenth""")
    assert len(shares) == 10
    assert all(0.025 <= share <= 0.07 for share, in shares)


def test_b_factors_rise_with_resolution(pdb):
    sharp, coarse = row(pdb, """
        SELECT upper(mpr_interval_given(model, 1.2)), lower(mpr_interval_given(model, 3.2))
        FROM (SELECT pdr_fit(point(protein_b, resolution)) AS model FROM entries) fit""")
    assert sharp < 25 < 40 < coarse


@pytest.fixture(scope="module")
def points():
    with connect() as db:
        db.execute("""SET max_parallel_workers_per_gather = 0; SET jit = off;
            CREATE TEMP TABLE points AS SELECT tan(3 * random()) AS x, random() ^ 2 AS y
            FROM generate_series(1, 600000)""")
        yield db


@pytest.mark.parametrize("call", [
    "pdr_rank_given(x, y) OVER () < 0.1",
    "pdr_flag(point(x, y), 0.05, pdr_options(adjust => 0.01)) OVER ()",
    "pdr_fit(point(x, y)) IS NULL",
])
def test_long_computations_stop(points, call):
    check_cancels(points, f"SELECT max(c::text) FROM (SELECT {call} AS c FROM points) s", tries=4)


@pytest.mark.parametrize("call", ["pdr_rank(point(x, y))", "pdr_rank_given(x, y)"])
def test_memory_follows_the_rows_and_not_their_range(db, call):
    db.execute("""CREATE UNLOGGED TABLE t AS
        SELECT tan(pi() * random()) AS x, tan(pi() * random()) AS y FROM generate_series(1, 300000)
        UNION ALL VALUES (1e300::float8, -1e300::float8)""")
    growth = peak_growth(db, f"SELECT max(c) FROM (SELECT {call} OVER () AS c FROM t) s")
    assert growth < 300_000 * 250


def test_a_model_survives_the_binary_protocol(db):
    db.execute("""CREATE TABLE a AS SELECT pdr_fit(point(i % 97, sqrt(i))) AS model
                  FROM generate_series(1, 5000) i; CREATE TABLE b (LIKE a)""")
    with db.cursor().copy("COPY a TO STDOUT (FORMAT binary)") as source:
        data = b"".join(source)
    with db.cursor().copy("COPY b FROM STDIN (FORMAT binary)") as target:
        target.write(data)
    assert value(db, "SELECT a.model = b.model FROM a, b")
    with pytest.raises(Exception, match="checksum") as refusal:
        with db.cursor().copy("COPY b FROM STDIN (FORMAT binary)") as target:
            target.write(data[:200] + bytes([data[200] ^ 1]) + data[201:])
    assert refusal.value.sqlstate == "22P03"
