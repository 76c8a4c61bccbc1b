"""The selectors and estimators on the data of Shao et al. 2018, and their resources."""

import csv

import pytest
from support import check_cancels, data_folder, peak_growth, published, row, value

FOLDER = "Compute_different_bandwidth"
ITEM = "wwpdf_overall.WilsonBestimate"
ESTIMATORS = {"iqr": "", "knn": "adaptive=knn_undamped", "var": "adaptive=variable_unscaled"}

# The criteria's exact optima. The paper's own values come from a coarser search.
OPTIMA = {"ucv": 1.367630, "bcv": 1.726373, "mcv": 1.959882, "ccv": 1.568662, "tcv": 1.575746,
          "mlcv": 6.8935, "amise": 1.637847}


def load(db, name="iqr"):
    """The paper's sample of 10,000 values with its results for one estimator, as `paper`."""
    file = data_folder("pdb2018") / FOLDER / f"Data/Outlier_hopt/{ITEM}_outlier_h.{name}"
    db.execute("CREATE TABLE paper (id text, x float8, density float8, at_1 bool, at_5 bool)")
    with db.cursor().copy("COPY paper FROM STDIN (FORMAT csv, DELIMITER '\t', HEADER)") as copy:
        copy.write(file.read_bytes())


def published_bandwidths():
    with open(data_folder("pdb2018") / FOLDER / f"Data/{ITEM}_h", newline="") as file:
        (line,) = csv.DictReader(file, delimiter="\t")
    return {name: float(text) for name, text in line.items()}


def bandwidth(db, selector, x, table):
    return value(db, f"SELECT pdr_bandwidth(pdr_fit({x}, pdr_options(selector => %s))) "
                     f"FROM {table}", selector)


def test_selectors(db):
    load(db)
    assert {name: bandwidth(db, name, "x", "paper") for name in OPTIMA} == pytest.approx(
        OPTIMA, rel=1e-4)
    assert bandwidth(db, "iqr", "x", "paper") == pytest.approx(published_bandwidths()["h.iqr"])
    assert bandwidth(db, "normal", "x", "paper") == pytest.approx(
        value(db, "SELECT 1.06 * stddev(x) * count(*) ^ -0.2 FROM paper"))


@pytest.mark.parametrize("name", ESTIMATORS)
def test_densities_and_flags(db, name):
    load(db, name)
    count, error, wrong = row(db, """
        SELECT count(*), max(abs(ours / density - 1)),
               count(*) FILTER (WHERE (our_1, our_5) <> (at_1, at_5))
        FROM (SELECT *, pdr_density(x, o) OVER () AS ours, pdr_flag(x, 0.01, o) OVER () AS our_1,
                     pdr_flag(x, 0.05, o) OVER () AS our_5
              FROM paper, CAST(%s AS pdr_options) o) s""", ESTIMATORS[name])
    assert (count, wrong) == (10000, 0)
    assert error < 1e-10


def test_summary_for_each_bandwidth(db):
    """A published edge of the range is ours, or the next value outward."""
    load(db)
    values = value(db, "SELECT array_agg(DISTINCT x) FROM paper")
    options = {f"h.{name}": given for name, given in ESTIMATORS.items()}
    options |= {name: f"bandwidth={h}" for name, h in published_bandwidths().items()}
    table = published(f"{FOLDER}/summary_h.csv")
    assert len(table) == 10
    for name, line in table.items():
        *figures, mpr = row(db, """
            SELECT coalesce(low_1, -999), high_1, coalesce(low_5, -999), high_5, mode, mpr50
            FROM pdr_summary((SELECT pdr_fit(x, %s::pdr_options) FROM paper))""", options[name])
        assert figures == pytest.approx(
            [line[f"outlier_{side}_{level}"] for level in (0.01, 0.05)
             for side in ("left_highest", "right_lowest")] + [line["mode"]], abs=0.000501), name
        (around,) = [part for part in mpr if part.lower <= line["mode"] <= part.upper]
        for side, edge, outward in (("low", around.lower, -1), ("high", around.upper, 1)):
            i = values.index(float(edge))
            assert pytest.approx(line[f"density_median_{side}"], abs=0.000501) in (
                values[i], values[i + outward]), (name, side)


@pytest.mark.parametrize("column, step", [("resolution", 0.1), ("rfree", 0.001)])
def test_selectors_on_rounded_columns(pdb, column, step):
    """Many of a column's values are multiples of the step. Below half of it lies the collapse."""
    rule = bandwidth(pdb, "iqr", column, "entries")
    wild = f"(SELECT {column} FROM entries UNION ALL SELECT 999999) s"
    for name in OPTIMA:
        h = bandwidth(pdb, name, column, "entries")
        assert step / 2 < h < 4 * rule, name
        assert bandwidth(pdb, name, f"{column} * 2.54", "entries") / 2.54 == pytest.approx(h), name
        if name != "mlcv":
            assert bandwidth(pdb, name, column, wild) == pytest.approx(h, rel=0.05), name


def test_long_computations_stop(db):
    db.execute("""SET max_parallel_workers_per_gather = 0; SET jit = off;
        CREATE UNLOGGED TABLE t AS SELECT tan(3 * random()) AS x FROM generate_series(1, 600000)""")
    # Options under which the estimator takes longest, and far longer than the scan.
    for options in ("adaptive=knn, k=100", "adaptive=variable, adjust=0.002"):
        check_cancels(db, f"SELECT mpr_interval(x, 0.01, '{options}') FROM t", tries=4)
    check_cancels(db, "SELECT mpr_interval(x ^ 41, 0.01, 'selector=mlcv') FROM t", tries=4)
    check_cancels(db, "SELECT cardinality(mpr_categories(x::text)) FROM t", tries=4)


def test_categories_need_memory_only_for_distinct_names(db):
    db.execute("""SET max_parallel_workers_per_gather = 0; CREATE UNLOGGED TABLE t AS
        SELECT repeat((i % 3)::text, 10000) AS name FROM generate_series(1, 20000) i""")
    assert peak_growth(db, """SELECT cardinality(mpr_categories(name)), max(rank)
        FROM (SELECT name, pdr_category_rank(name) OVER () AS rank FROM t) s""") < 20 << 20
