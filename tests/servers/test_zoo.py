"""Properties that every estimator and every interface must have on every law of tests/zoo.sql."""

from typing import NamedTuple

import pytest
from support import cpu_seconds, rows


class Estimator(NamedTuple):
    options: str
    laws: str = "true"  # a condition on zoo.laws
    x: str = "x"  # what it is given, where NULL leaves a row out


BOUNDED = "law IN ('normal', 'two_modes', 'heaped', 'counts', 'bounded')"
# The rows straddle the seam, and a gross error lies across the circle from them.
ANGLE = "CASE WHEN abs(x) >= 500 THEN 180 WHEN x < 50 THEN x + 310 ELSE x - 50 END"
DEFAULT = Estimator("")
LOG = Estimator("scale=log", x="nullif(abs(x), 0)")
CIRCLE = Estimator("period=360", BOUNDED, ANGLE)
DISCRETE = Estimator("discrete=true", "is_coarse")
ESTIMATORS = [
    DEFAULT, LOG, CIRCLE, DISCRETE, Estimator("kernel=uniform"),
    *(Estimator(f"adaptive={kind}") for kind in ("knn", "variable", "variable_unscaled")),
    *(Estimator(f"selector={name}")
      for name in ("normal", "ucv", "bcv", "ccv", "mcv", "tcv", "mlcv", "amise"))]


def each(estimators):
    return pytest.mark.parametrize("estimator", estimators, ids=lambda e: e.options or "default")


def draw(db, table, estimator, size, seed, errors=0):
    """A table of each law's rows. Those with the ids from 1 to `errors` are equal gross errors."""
    db.execute(f"""
        SET jit = off; SET max_parallel_workers_per_gather = 0; SET client_min_messages = warning;
        DROP TABLE IF EXISTS {table};
        CREATE UNLOGGED TABLE {table} AS
        SELECT * FROM (
          SELECT law, id, ({estimator.x})::float8 AS x, zoo.normal(id, {seed} + 100) AS y
          FROM (SELECT law, id, CASE WHEN id <= {errors} THEN gross ELSE x END AS x
                FROM zoo.laws, zoo.draw(law, {size}, {seed}) WHERE {estimator.laws}) drawn) given
        WHERE x IS NOT NULL""")


def by_law(db, query, estimator):
    """The query's answer for each law. It may use the estimator's {options}."""
    answers = dict(rows(db, query.format(options=f"'{estimator.options}'::pdr_options")))
    assert len(answers) == len(rows(db, f"SELECT FROM zoo.laws WHERE {estimator.laws}")) > 0
    return answers


def failing(answers, passes=bool):
    return {law: answer for law, answer in answers.items() if not passes(answer)}


def check_shares(db, shares, estimator, wanted, margin):
    """Rows of equal density go together, so where ties are large a share can miss by more."""
    coarse = dict(rows(db, "SELECT law, is_coarse FROM zoo.laws"))
    ties = estimator.options == "kernel=uniform"
    assert shares == {law: pytest.approx(wanted, abs=margin + 0.02 * (ties or coarse[law]))
                      for law in shares}


@each(ESTIMATORS)
def test_one_column_is_calibrated(zoo, estimator):
    draw(zoo, "fitted", estimator, 8000, seed=1)
    draw(zoo, "fresh", estimator, 8000, seed=2)
    zoo.execute(f"""CREATE TABLE models AS
        SELECT law, pdr_merge(part) AS model
        FROM (SELECT law, pdr_fit(x, '{estimator.options}'::pdr_options) AS part
              FROM fitted GROUP BY law, id % 3) parts GROUP BY law""")

    def shares(query):
        return by_law(zoo, f"SELECT law, avg(yes::int)::float8 FROM ({query}) s GROUP BY law",
                      estimator)

    window = shares("SELECT law, pdr_flag(x, 0.05, {options}) OVER (PARTITION BY law) AS yes "
                    "FROM fitted")
    check_shares(zoo, window, estimator, 0.05, 0.003)
    stored = "SELECT law, pdr_flag(model, x) AS yes FROM {} JOIN models USING (law)"
    assert shares(stored.format("fitted")) == window
    check_shares(zoo, shares(stored.format("fresh")), estimator, 0.05, 0.015)

    # A range may hold more than its fraction, by ties and by what lies between heaps.
    held = shares("""SELECT law, mpr_contains(usual, x) AS yes FROM fitted JOIN (
        SELECT law, mpr_interval(x, 0.95, {options}) AS usual FROM fitted GROUP BY law) u
        USING (law)""")
    assert not failing(held, lambda share: share >= 0.95)
    check_shares(zoo, held, estimator, 0.95, 0.003)

    assert not failing(by_law(zoo, """
        SELECT law, rank = pdr_rank(model, 7.25) AND density = pdr_density(model, 7.25)
        FROM (SELECT law, pdr_rank(7.25, {options}) WITHIN GROUP (ORDER BY x) AS rank,
                     pdr_density(7.25, {options}) WITHIN GROUP (ORDER BY x) AS density
              FROM fitted GROUP BY law) groups JOIN models USING (law)""", estimator))


# Discrete values have no distances, so there an error is only as rare as its rows are few.
@each([estimator for estimator in ESTIMATORS if estimator != DISCRETE])
def test_one_column_finds_gross_errors(zoo, estimator):
    draw(zoo, "errors", estimator, 1, seed=1, errors=1)
    for size, errors in ((100, 0), (100, 1), (100, 2), (1000, 0), (1000, 1), (1000, 4)):
        draw(zoo, "t", estimator, size, seed=3, errors=errors)
        level = 0.05 if size == 100 else 0.01
        assert not failing(by_law(zoo, f"""
            SELECT law, pdr_flag(pdr_fit(t.x, {{options}}), e.x, {level})
                        AND pdr_rank(e.x, {{options}}) WITHIN GROUP (ORDER BY t.x) <= {level}
            FROM t JOIN errors e USING (law) GROUP BY law, e.x""", estimator)), (size, errors)
        assert errors == 0 or not failing(by_law(zoo, f"""
            SELECT law, bool_and(flag)
            FROM (SELECT *, pdr_flag(x, {level}, {{options}}) OVER (PARTITION BY law) AS flag
                  FROM t) flags
            WHERE id <= {errors} GROUP BY law""", estimator)), (size, errors)


@each([DEFAULT, LOG, CIRCLE])
def test_points(zoo, estimator):
    draw(zoo, "fresh", estimator, 8000, seed=2)
    for errors in (1, 4):
        draw(zoo, "t", estimator, 8000, seed=1, errors=errors)
        zoo.execute(f"""DROP TABLE IF EXISTS models, ranks;
            CREATE TABLE ranks AS
            SELECT *, pdr_rank(point(x, y), o) OVER (PARTITION BY law) AS rank
            FROM t, CAST('{estimator.options}' AS pdr_options) o;
            CREATE TABLE models AS SELECT law, pdr_merge(part) AS model
            FROM (SELECT law, pdr_fit(point(x, y), '{estimator.options}'::pdr_options) AS part
                  FROM t GROUP BY law, id % 3) parts GROUP BY law""")
        assert not failing(by_law(zoo, f"""
            SELECT law, bool_and(rank <= 0.01 OR id > {errors})
                        AND bool_and(pdr_flag(model, point(x, y)) = (rank <= 0.05))
            FROM ranks JOIN models USING (law) GROUP BY law""", estimator))
    fitted = by_law(zoo, "SELECT law, avg((rank <= 0.05)::int)::float8 FROM ranks GROUP BY law",
                    estimator)
    assert not failing(fitted, lambda share: abs(share - 0.05) < 0.003)
    fresh = by_law(zoo, """SELECT law, avg(pdr_flag(model, point(x, y))::int)::float8
        FROM fresh JOIN models USING (law) GROUP BY law""", estimator)
    assert not failing(fresh, lambda share: abs(share - 0.05) < 0.015)


@pytest.mark.parametrize("errors", [1, 4])
def test_categories_and_discrete_values(zoo, errors):
    draw(zoo, "t", DISCRETE, 3000, seed=1, errors=errors)
    zoo.execute("""CREATE TABLE flags AS
        SELECT *, pdr_category_flag(x::text) OVER w AS by_name,
               pdr_flag(x, 0.05, pdr_options(discrete => true)) OVER w AS by_number,
               x::text = ANY (mpr_categories(x::text, 0.95) OVER w) AS is_usual
        FROM t WINDOW w AS (PARTITION BY law)""")
    assert not failing(by_law(zoo, f"""
        SELECT law, bool_and(by_name = by_number AND (id > {errors} OR by_name AND NOT is_usual))
        FROM flags GROUP BY law""", DISCRETE))
    for column, wanted in (("by_name", 0.05), ("is_usual", 0.95)):
        shares = f"SELECT law, avg({column}::int)::float8 FROM flags GROUP BY law"
        check_shares(zoo, by_law(zoo, shares, DISCRETE), DISCRETE, wanted, 0)


ONE_COLUMN = """SELECT count(*) FILTER (WHERE flag)
    FROM (SELECT pdr_flag(x, 0.05, '{options}'::pdr_options) OVER () AS flag FROM {rows}) s"""
INTERFACES = [
    "SELECT mpr_interval(x, 0.95) FROM {rows}",
    "SELECT pdr_rank(7.25) WITHIN GROUP (ORDER BY x) FROM {rows}",
    """SELECT sum(pdr_rank(model, x + 0.001)), count(pdr_flag(model, x + 0.001))
       FROM {rows}, (SELECT pdr_fit(x) AS model FROM {rows}) fitted""",
    "SELECT sum(rank) FROM (SELECT pdr_rank(point(x, y)) OVER () AS rank FROM {rows}) s",
    "SELECT sum(rank) FROM (SELECT pdr_category_rank(x::text) OVER () AS rank FROM {rows}) s"]


def test_time_is_near_linear(zoo):
    """Eight times the rows may take 24 times as long, where quadratic time would take 64."""
    draw(zoo, "t", DEFAULT, 24000, seed=1, errors=1)
    zoo.execute("CREATE INDEX ON t (law, id); ANALYZE t")

    def seconds(query, estimator, law, size):
        table = f"(SELECT {estimator.x} AS x, y FROM t WHERE law = '{law}' AND id <= {size}) t"
        start = cpu_seconds(zoo)
        zoo.execute(query.format(rows=table, options=estimator.options))
        return cpu_seconds(zoo) - start

    def is_slow(*case):
        return seconds(*case, 24000) > 24 * seconds(*case, 3000) + 0.05

    jobs = [(ONE_COLUMN, e) for e in ESTIMATORS] + [(query, DEFAULT) for query in INTERFACES]
    cases = [(query, estimator, law) for query, estimator in jobs
             for (law,) in rows(zoo, f"SELECT law FROM zoo.laws WHERE {estimator.laws}")]
    assert not [case for case in cases if all(is_slow(*case) for _ in range(3))]
