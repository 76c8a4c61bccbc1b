"""The results of Shao et al. 2018, on their data."""

import pytest
from support import data_folder, published, row, rows, value

PERCENTS = (50, 60, 70, 80, 90, 95)


def printed(number):
    """The paper's tables have three decimals."""
    return pytest.approx(number, abs=0.000501)


@pytest.mark.parametrize("level", [0.01, 0.05])
def test_boundaries(pdb, level):
    ours = rows(pdb, """
        SELECT item, coalesce(max(value) FILTER (WHERE flag AND value < q[1]), -999),
                     coalesce(min(value) FILTER (WHERE flag AND value > q[2]), 999)
        FROM (SELECT *, pdr_flag(value, %s) OVER (PARTITION BY item) AS flag FROM measurements) f
        JOIN (SELECT item, percentile_cont(ARRAY[.25, .75]) WITHIN GROUP (ORDER BY value) AS q
              FROM measurements GROUP BY item) quartiles USING (item)
        GROUP BY item""", level)
    assert len(ours) == 22
    assert {item: (low, high) for item, low, high in ours} == {
        item: (printed(line[f"outlier_left_highest_{level}"]),
               printed(line[f"outlier_right_lowest_{level}"]))
        for item, line in published("R/summary.csv").items()}


def test_range_edges(pdb):
    """A published edge is ours for the range around the mode, or the next value outward."""
    modes = published("R/summary.csv")
    ranges = ", ".join(f"mpr_interval(value, {percent / 100})" for percent in PERCENTS)
    edges = 0
    for item, line in published("R/MPRs.csv").items():
        *mprs, values = row(pdb, f"SELECT {ranges}, array_agg(DISTINCT value) "
                                 "FROM measurements WHERE item = %s", item)
        mode = modes[item]["mode"]
        for percent, mpr in zip(PERCENTS, mprs):
            (around,) = [part for part in mpr
                         if float(part.lower) - 5e-4 <= mode <= float(part.upper) + 5e-4]
            for side, edge, outward in (("low", around.lower, -1), ("high", around.upper, 1)):
                i = values.index(float(edge))
                either = values[i], values[min(max(i + outward, 0), len(values) - 1)]
                assert printed(line[f"{percent}%_MPR_{side}"]) in either, (item, percent, side)
                edges += 1
    assert edges == 264


def test_densities(pdb):
    files = sorted((data_folder("pdb2018") / "Data/Density_hopt").iterdir())
    assert len(files) >= 4
    for file in files:
        pdb.execute("CREATE TEMP TABLE paper (id text, value float8, density float8)")
        with pdb.cursor().copy("COPY paper FROM STDIN (FORMAT csv, DELIMITER '\t', HEADER)") as c:
            c.write(file.read_bytes())
        assert value(pdb, """SELECT max(abs(ours / density - 1))
            FROM (SELECT density, pdr_density(value) OVER () AS ours FROM paper) s""") < 1e-10
        pdb.execute("DROP TABLE paper")


def test_headline_figures(pdb):
    assert row(pdb, """
        SELECT sum(at_5::int), sum(at_1::int)
        FROM (SELECT pdr_flag(rfree) OVER () AS at_5, pdr_flag(rfree, 0.01) OVER () AS at_1
              FROM entries) s""") == (6239, 1241)
    assert row(pdb, "SELECT mpr_interval(matthews)::text, mpr_interval(multiplicity, 0.65)::text "
                    "FROM entries") == ("{[2.037,2.63]}", "{[2.68,5.81],[6,7.287]}")


def test_stacked_groups_equal_their_own_columns(pdb):
    stacked = rows(pdb, """
        SELECT item, mpr_interval(value), count(*) FILTER (WHERE flag)
        FROM (SELECT *, pdr_flag(value) OVER (PARTITION BY item) AS flag
              FROM measurements WHERE item ~ '^rscc') s GROUP BY item""")
    assert len(stacked) == 4
    for item, mpr, flagged in stacked:
        assert (mpr, flagged) == row(pdb, """
            SELECT mpr_interval(value), count(*) FILTER (WHERE flag)
            FROM (SELECT *, pdr_flag(value) OVER () AS flag FROM measurements WHERE item = %s) s
            """, item)
