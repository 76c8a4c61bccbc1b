"""Conditional flags and ranges, on relations whose truth is known. All data are synthetic."""

import pytest
from support import ROOT, connect, cpu_seconds, row, rows, value

# The law of `given`, and the centre and the scale of x there. z is Normal and u uniform.
RELATIONS = {
    "unrelated": ("z", "0", "1"),
    "correlation 0.9999": ("z", "g", "0.01414"),
    "wave": ("z", "sin(3 * g)", "0.1"),
    "cube": ("z", "g ^ 3", "0.02"),
    "fan": ("z", "g", "0.1 * exp(g)"),
    "in proportion": ("exp(z)", "2 * g", "0.1 * g"),
    "logarithm": ("exp(2 * z)", "ln(g)", "0.1"),
    "step": ("u", "50 * (g > 0.37)::int", "1"),
    "seven codes": ("floor(7 * u)", "10 * (5 * g::int % 7)", "1 + g"),
}
# Each scatter, in z and u of its own, with the width of its densest 95%.
SCATTERS = {
    "normal": ("z", 3.92),
    "student 2": ("(2 * u - 1) / sqrt(2 * u * (1 - u))", 8.61),
    "lognormal": ("exp(z)", 5.16),
}


@pytest.fixture(scope="module")
def zoo_db():
    with connect() as db, db.transaction(force_rollback=True):
        db.execute((ROOT / "tests/zoo.sql").read_text() + "SET jit = off")
        yield db


@pytest.fixture
def db(zoo_db):
    with zoo_db.transaction(force_rollback=True):
        yield zoo_db


def make(db, name, relation, scatter, count, seed):
    given, centre, scale = RELATIONS[relation]
    db.execute(f"""CREATE TEMP TABLE {name} AS
        SELECT id, g, ({scale})::float8 AS scale, ({centre} + ({scale}) * e)::float8 AS x
        FROM generate_series(1, {count}) id,
             LATERAL (SELECT {given} FROM zoo.normal(id, {seed}) z,
                                          zoo.uniform(id, {seed}) u) a (g),
             LATERAL (SELECT {SCATTERS[scatter][0]}
                      FROM zoo.normal(id, {seed + 1}) z, zoo.uniform(id, {seed + 1}) u) b (e)""")


def shares_by_quarter(db, flag, source):
    return [share for share, in rows(db, f"""
        SELECT avg((flag IS TRUE)::int)::float8
        FROM (SELECT ntile(4) OVER (ORDER BY g, id) AS quarter, {flag} AS flag FROM {source}) s
        GROUP BY quarter""")]


def check_calibrated(db, flag, source):
    assert shares_by_quarter(db, flag, source) == pytest.approx([0.05] * 4, abs=0.025)


@pytest.mark.parametrize("scatter", SCATTERS)
@pytest.mark.parametrize("relation", RELATIONS)
def test_flags_and_ranges_follow_the_relation(db, relation, scatter):
    make(db, "t", relation, scatter, 20000, 10)
    make(db, "fresh", relation, scatter, 8000, 20)
    db.execute("CREATE TEMP TABLE fit AS SELECT pdr_fit(point(x, g)) AS m FROM t")
    check_calibrated(db, "pdr_flag_given(x, g) OVER ()", "t")
    check_calibrated(db, "pdr_flag_given(x, g) OVER ()", "t WHERE id <= 1000")
    check_calibrated(db, "pdr_flag_given(m, x, g)", "fresh, fit")
    assert value(db, """SELECT bool_and(pdr_flag_given(m, gross, g, 0.01) IS TRUE)
                        FROM fresh, fit, unnest('{1e9,-1e9}'::float8[]) gross""")
    widths = rows(db, """
        SELECT (SELECT sum(upper(piece) - lower(piece))
                FROM unnest(mpr_interval_given(m, g, 0.95)) piece)::float8 / scale
        FROM (SELECT *, row_number() OVER (ORDER BY g, id) AS place FROM fresh) s, fit
        WHERE place % 1000 = 500""")
    assert [width for width, in widths] == pytest.approx([SCATTERS[scatter][1]] * 8, rel=0.25)


@pytest.mark.parametrize("slope", [0, 100])
def test_every_law_is_calibrated_and_shows_its_errors(db, slope):
    for law, gross, is_coarse in rows(db, "SELECT law, gross, is_coarse FROM zoo.laws"):
        # The errors lie at both ends of `given`, and in its middle.
        db.execute(f"""DROP TABLE IF EXISTS t; CREATE TEMP TABLE t AS
            SELECT id, g, CASE WHEN id IN (1, 2001, 2002, 4000) THEN {gross} ELSE x END
                          + {slope} * g AS x
            FROM zoo.draw('{law}', 4000), round(id / 4000.0, 2) g""")
        shares = shares_by_quarter(db, "pdr_flag_given(x, g) OVER ()", "t")
        assert all((0.01 if is_coarse else 0.025) <= share <= 0.075 for share in shares), law
        assert value(db, """
            SELECT count(*) FROM (SELECT id, pdr_flag_given(x, g, 0.01) OVER () AS flag FROM t) s
            WHERE flag AND id IN (1, 2001, 2002, 4000)""") == 4, law


def test_a_gross_error_ranks_below_a_sparse_tail(db):
    assert value(db, """
        SELECT pdr_flag_given(x, i % 7) OVER () FROM generate_series(1, 500) i,
          LATERAL (SELECT CASE i WHEN 500 THEN 1e15 ELSE 1.03::float8 ^ i END) v (x)
        ORDER BY x DESC LIMIT 1""")
    assert row(db, """
        WITH t AS (SELECT x, zoo.normal(id, 99) AS g FROM zoo.draw('lognormal', 1000))
        SELECT bool_and(pdr_flag_given(m, 1e9, g, 0.01) IS TRUE), count(*)
        FROM t, (SELECT pdr_fit(point(x, g)) AS m FROM t) fit""") == (True, 1000)


def test_a_small_slip_shows_where_given_predicts_well(db):
    db.execute("""CREATE TEMP TABLE t AS
        SELECT id, g, g + 0.1 * zoo.normal(id, 2) AS x
        FROM generate_series(1, 1000) id, zoo.normal(id, 1) g UNION ALL SELECT 0, 0, 0.5""")
    assert value(db, "SELECT pdr_flag_given(x, g) OVER () FROM t ORDER BY id LIMIT 1")
    assert row(db, """SELECT lower(r)::float8, upper(r)::float8 FROM (
        SELECT mpr_interval_given(pdr_fit(point(x, g)), 0, 0.95) AS r FROM t) s"""
               ) == pytest.approx((-0.196, 0.196), rel=0.25)


@pytest.mark.parametrize("x", ["x", "x + 1e3 * sin(1e3 * g)"])
def test_time_is_near_linear(db, x):
    db.execute("""CREATE TEMP TABLE t AS
        SELECT id, x, zoo.normal(id, 99) AS g FROM zoo.draw('spike', 160000)""")

    def seconds(count):
        start = cpu_seconds(db)
        db.execute(f"SELECT max(r) FROM (SELECT pdr_rank_given({x}, g) OVER () AS r "
                   f"FROM (SELECT * FROM t LIMIT {count}) t) s")
        return cpu_seconds(db) - start

    assert seconds(160000) < 64 * seconds(10000)  # linear time gives 16, and quadratic 256
