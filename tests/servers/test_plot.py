"""The plots, read back from their SVG as a reader would: by the labels on the axes."""

import math
import re
import statistics
import subprocess
from xml.etree import ElementTree

import psycopg
import pytest
from support import ROOT, check_cancels, connect, row, rows, value

RED, AMBER, BLUE, INK = "#c62f2f", "#f2a93b", "#5b9bd0", "#1d4f7c"
SERIES = ("#0072b2", "#d55e00")
STEP = re.compile(r"([MLHV])(-?[\d.]+) ?(-?[\d.]+)?")
SKEWED = "(SELECT exp(sin(i) + sin(i * 1.7)) AS x FROM generate_series(1, 2000) i) skewed"


class Picture:
    def __init__(self, svg):
        assert svg.isascii() and svg.isprintable() and "\\" not in svg
        self.root = ElementTree.fromstring(svg)
        for element in self.root.iter():
            assert element.tag.split("}")[1] in {"svg", "path", "text"}
            assert not {"id", "class", "style", "href"} & set(element.attrib)
        self.labels = self.root.findall("{*}text")
        self.texts = [label.text for label in self.labels]

    def reader(self, axis, scale=float):
        """From a pixel to the scaled value, on an axis with no strips."""
        anchor, shift = ("middle", 0) if axis == "x" else ("end", 4)
        ticks = [(float(label.get(axis)) - shift, scale(float(label.text))) for label in self.labels
                 if label.get("text-anchor") == anchor and label.get("font-size") is None
                 and re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", label.text)]
        (a, at_a), (b, at_b) = ticks[0], ticks[-1]
        return lambda pixel: at_a + (pixel - a) * (at_b - at_a) / (b - a)

    def paths(self, colour, keyed=True):
        """The corners of each path in this colour, but for the legend's."""
        found = []
        for path in self.root.findall("{*}path"):
            if colour not in (path.get("fill"), path.get("stroke")):
                continue
            corners, x, y = [], None, None
            for step, first, second in STEP.findall(path.get("d")):
                x = x if step == "V" else float(first)
                y = y if step == "H" else float(second or first)
                corners.append((x, y))
            found.append(corners)
        return found[1:] if keyed else found

    def points(self, colour, path=0, x_scale=float, y_scale=float):
        x, y = self.reader("x", x_scale), self.reader("y", y_scale)
        return [(x(across), y(up)) for across, up in self.paths(colour)[path]]


@pytest.fixture
def sql():
    """A connection to the server's first database, for tests that leave nothing in it."""
    with connect() as connection:
        yield connection


def picture(db, query, *parameters):
    return Picture(value(db, query, *parameters))


@pytest.mark.parametrize("options", [
    "", "scale=log", "lower_limit=0.2", "period=4", "selector=ucv", "kernel=uniform",
    "adaptive=knn", "adaptive=variable", "adaptive=variable_unscaled"])
def test_curve_is_the_density(sql, options):
    sql.execute(f"""CREATE TEMP TABLE m AS
                    SELECT pdr_fit(x, '{options}'::pdr_options) AS m FROM {SKEWED}""")
    log = "log" in options
    plot = picture(sql, "SELECT pdr_plot(m) FROM m")
    curve = plot.points(INK, x_scale=math.log if log else float)
    assert len(curve) > 100
    peak = max(y for _, y in curve)
    within_a_pixel = [step / 5000 for step in range(-50, 51)]
    for x, y in curve[5::9]:
        near = [math.exp(x + d) if log else x + d for d in within_a_pixel]
        low, high = row(sql, "SELECT min(pdr_density(m, x)), max(pdr_density(m, x)) "
                             "FROM m, unnest(%s::float8[]) x", near)
        assert low - peak / 200 <= y <= high + peak / 200, x


def test_shading_and_fences_lie_at_their_values(sql):
    sql.execute("""CREATE TEMP TABLE m AS
                   SELECT pdr_fit(-ln(i / 2001.0)) AS m FROM generate_series(1, 2000) i""")
    plot = picture(sql, "SELECT pdr_plot(m, fences => true, x_min => -2, x_max => 8) FROM m")
    high_5, high_1, mpr = row(sql, "SELECT high_5, high_1, mpr50 FROM m, pdr_summary(m)")
    for colour, start in ((AMBER, high_5), (RED, high_1)):
        for path in (0, 1):  # the area and the rows' marks
            edge = min(x for x, _ in plot.points(colour, path) if x > 1)
            assert edge == pytest.approx(start, abs=0.04)
    shaded = [x for x, _ in plot.points(BLUE)]
    assert (min(shaded), max(shaded)) == pytest.approx(
        (float(mpr[0].lower), float(mpr[0].upper)), abs=0.03)
    fences = rows(sql, "SELECT low, high FROM m, pdr_compare(m) OFFSET 1")
    for colour, ends in zip(("#b0359a", "#00875f", "#8a5a1e", "#555"), fences, strict=True):
        assert [plot.points(colour, i)[0][0] for i in (0, 1)] == pytest.approx(ends, abs=0.01)
    assert {"100 flagged at 5%", "20 flagged at 1%", "percent cut: 5%"} <= set(plot.texts)


def test_discrete_model_has_bars(sql):
    plot = picture(sql, """SELECT pdr_plot(pdr_fit(x, n, pdr_options(discrete => true)), x_max => 5)
                           FROM (VALUES (0, 600), (1, 365), (2, 30), (4, 5)) v (x, n)""")
    assert "share of rows" in plot.texts and "1.5" not in plot.texts
    for colour, at, share in ((BLUE, 0, 0.6), ("#c3dcf0", 1, 0.365), (AMBER, 2, 0.03),
                              (RED, 4, 0.005)):
        x, y = plot.reader("x"), plot.reader("y")
        (left, top), (right, _), _, _ = plot.paths(colour, keyed=colour != "#c3dcf0")[0][-4:]
        assert x((left + right) / 2) == pytest.approx(at, abs=0.01)
        assert y(top) == pytest.approx(share, abs=0.001)


def test_groups_share_their_axes(sql):
    plot = picture(sql, """
        SELECT pdr_plot(array_agg(m ORDER BY at), array_agg(label ORDER BY at))
        FROM (VALUES (0, 'a', 1), (7, NULL, 2), ('NaN'::float8, 'none', 1)) v (at, label, h),
             LATERAL (SELECT pdr_fit(v.at + z, pdr_options(bandwidth => h)) AS m
                      FROM (VALUES (0)) zero (z)) f""")
    assert {"a (1)", "NULL (1)", "none (0)"} <= set(plot.texts)
    for colour, at, h in zip(SERIES, (0, 7), (1, 2)):
        for x, y in plot.points(colour):
            assert y == pytest.approx(statistics.NormalDist(at, h).pdf(x), abs=0.002)


def test_qq_plot_has_each_row_at_its_normal_quantile(sql):
    values = [1, 2, 2, 2, 5, 9, 20]
    plot = picture(sql, "SELECT pdr_plot_qq(pdr_fit(x)) FROM unnest(%s::float8[]) x", values)
    x, y = plot.reader("x"), plot.reader("y")
    (dots,) = [path.get("d") for path in plot.root if path.get("stroke") == BLUE]
    assert [(x(float(a)), y(float(b))) for a, b in re.findall(r"M(\S+) ([\d.]+)", dots)] == [
        pytest.approx((statistics.NormalDist().inv_cdf((i + 0.5) / 7), v), abs=0.02)
        for i, v in enumerate(values)]


@pytest.mark.parametrize("second, fewest", [("i > 29900", 80), ("i % 2 = 0", 4000)])
def test_no_series_hides_another(sql, second, fewest):
    plot = picture(sql, f"""SELECT pdr_plot_xy(array_agg(sin(i)), array_agg(sin(i * i)),
        array_agg(({second})::text), marks => 'points') FROM generate_series(1, 30000) i""")
    larger, smaller = sorted((len(plot.points(colour)) for colour in SERIES), reverse=True)
    assert smaller >= fewest and (fewest < 100 or larger < 1.1 * smaller)


def test_series_run_from_left_to_right(sql):
    plot = picture(sql, """SELECT pdr_plot_xy('{100,1,10,1,0,NULL,100}', '{3,1,5,2,9,9,4}',
                                            '{b,b,b,a,a,a,a}', log_x => true)""")
    assert plot.texts[:3] == ["5 points, 2 invalid", "b", "a"]
    for colour, points in zip(SERIES, ([(0, 1), (1, 5), (2, 3)], [(0, 2), (2, 4)])):
        for path in (0, 1):  # the line and the dots
            assert plot.points(colour, path, math.log10) == [
                pytest.approx(point, abs=0.01) for point in points]


def test_angles_are_drawn_over_one_turn(sql):
    plots = [value(sql, """SELECT pdr_plot(pdr_fit(160 + abs(i) %% 41 + turns * i * 360,
                                                   pdr_options(period => 360)))
                           FROM generate_series(-200, 200) i, (VALUES (%s)) t (turns)""", turns)
             for turns in (1, -3)]
    assert plots[0] == plots[1]
    plot = Picture(plots[0])
    assert {"-180", "-60", "180"} <= set(plot.texts)
    assert all(abs(x) > 159 for x, _ in plot.points(AMBER, 1) + plot.points(BLUE))


def test_joint_plot_shows_the_regions_and_the_outliers(sql):
    sql.execute("""
        CREATE TEMP TABLE t AS
        SELECT point(x, x + sin(i * 2.3) + sin(i * 0.7)) AS p
        FROM generate_series(1, 2000) i, LATERAL (SELECT sin(i) + sin(i * 1.7) AS x) x;
        CREATE TEMP TABLE m AS SELECT pdr_fit(p) AS m FROM t""")
    plot = picture(sql, "SELECT pdr_plot(m) FROM m")
    for colour, fraction in ((BLUE, 0.5), ("#b4d3ec", 0.95), ("#e2eef8", 0.99)):
        outline = [f"({x},{y})" for x, y in plot.points(colour)]
        assert len(outline) > 100
        assert value(sql, """
            WITH regions AS MATERIALIZED (SELECT outline FROM m, mpr_region(m, %s))
            SELECT max((SELECT min(p <-> path(outline)) FROM regions)) FROM unnest(%s::point[]) p
            """, fraction, outline) < 0.01
    flagged = rows(sql, "SELECT p[0], p[1] FROM t, m WHERE pdr_flag(m, p, 0.01)")
    dots = plot.points(RED)
    assert f"{len(flagged)} flagged at 1%" in plot.texts
    for these, those in ((flagged, dots), (dots, flagged)):
        assert all(min(math.dist(a, b) for b in those) < 0.06 for a in these)


def test_joint_plot_with_a_constant_axis(sql):
    plot = picture(sql, "SELECT pdr_plot(pdr_fit(point(i, 3))) FROM generate_series(1, 100) i")
    xs, ys = zip(*plot.points(BLUE))
    assert (min(xs), max(xs), *set(ys)) == pytest.approx((26, 75, 3), abs=0.5)


@pytest.mark.parametrize("points, drawn", [(6000, True), (60_000, False)])
def test_joint_plot_of_scattered_points_is_bounded(sql, points, drawn):
    svg = value(sql, """SELECT pdr_plot(pdr_fit(point(i %% 300, i / 300),
                                        pdr_options(bandwidth => 0.1, bandwidth_y => 0.1)))
                        FROM generate_series(1, %s) i""", points)
    assert len(svg) < 1_000_000
    assert ("99% region" if drawn else "99% region: too scattered to draw") in Picture(svg).texts


def every_plot(text):
    labels = f"title => {text}, x_label => {text}, y_label => {text}"
    return f"""SELECT pdr_plot(m, {labels}), pdr_plot_qq(m, {labels}),
                      pdr_plot((SELECT pdr_fit(point(1, 2))), {labels}),
                      pdr_plot(ARRAY[m], ARRAY[{text}], {labels}),
                      pdr_plot_xy('{{1}}', '{{1}}', ARRAY[{text}], {labels})
               FROM (SELECT pdr_fit(x) AS m FROM generate_series(1, 9) x) f"""


@pytest.mark.parametrize("text, shown", [
    ("</text><script>'\"&amp;\\", None), ("]]><!-- Å 日本 \U0001F600", None),
    ("a\x01\x1b\x9b\uffff\nb", "a\ufffd\ufffd\ufffd\ufffd b")])
def test_labels_stay_text(sql, text, shown):
    for svg in sql.execute(every_plot("%(t)s::text"), {"t": text}).fetchone():
        plot = Picture(svg)
        assert plot.texts.count(shown or text) >= 3
        assert plot.root.get("aria-label") == (shown or text)


@pytest.mark.parametrize("encoding, spelt, shown", [
    ("LATIN1", "c5", "Å"), ("EUC_JP", "c6fc", "日"), ("SQL_ASCII", "c385ff", "Å\ufffd")])
def test_other_encodings(db, encoding, spelt, shown):
    db.execute(f"CREATE DATABASE encoded ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    try:
        with connect(dbname="encoded", client_encoding="UTF8") as other:
            other.execute("CREATE EXTENSION pdr")
            for svg in row(other, every_plot(f"convert_from('\\x{spelt}', '{encoding}')")):
                assert shown in Picture(svg).texts
            assert value(other, "SELECT pdr_sparkline(pdr_fit(3), 3)") == "_#_"
    finally:
        db.execute("DROP DATABASE encoded WITH (FORCE)")


def test_sparkline(sql):
    query = "SELECT pdr_sparkline(pdr_fit(0, pdr_options(bandwidth => 1)), 7)"
    assert value(sql, query) == "▁▃▆█▆▃▁"  # 7 exp(-u^2 / 2) at steps of 6/7
    sql.execute("SET client_encoding = LATIN1")
    assert value(sql, query) == "_:+#+:_"
    assert value(sql, "SELECT pdr_sparkline(pdr_fit('NaN'::float8))") is None


def test_nothing_to_draw(sql):
    assert row(sql, """SELECT pdr_plot(NULL::pdr_model), pdr_plot(NULL::pdr_model[]),
                             pdr_plot_qq(NULL), pdr_plot_xy(NULL, NULL)""") == (None,) * 4
    assert [Picture(svg).texts for svg in row(sql, """
        SELECT pdr_plot(m, 'T'), pdr_plot_qq(m), pdr_plot(ARRAY[m, NULL]), pdr_plot_xy('{}', '{}')
        FROM (SELECT pdr_fit('NaN'::float8) AS m) f""")] == [
        ["T", "No valid values, 1 invalid"], ["No valid values, 1 invalid"], ["No valid values"],
        ["No valid points"]]


@pytest.mark.parametrize("call, sqlstate, message", [
    ("pdr_plot(m, width => 2000000000)", "22023", "width 2000000000"),
    ("pdr_plot_qq(m, height => -1)", "22023", "height -1"),
    ("pdr_plot(m, x_min => 'NaN')", "22023", "x_min NaN"),
    ("pdr_plot(m, x_min => 2, x_max => 2)", "22023", "x_max 2"),
    ("pdr_plot(logged, x_min => 0)", "22023", "x_min 0"),
    ("pdr_plot(m, level => 5)", "22023", "level 5"),
    ("pdr_plot(m, fraction => 50)", "22023", "fraction 50"),
    ("pdr_plot(ARRAY[m, logged])", "22023", "another scale"),
    ("pdr_plot(ARRAY[m, m], '{a}')", "22023", "labels has length 1"),
    ("pdr_plot(array_fill(m, '{25}'))", "54000", "24 series"),
    ("pdr_plot_xy('{1,2}', '{1}')", "22023", "y has length 1"),
    ("pdr_plot_xy('{1}', '{1}', marks => 'bars')", "22023", '"bars"'),
    ("pdr_sparkline(m, 0)", "22023", "width 0")])
def test_bad_arguments(sql, call, sqlstate, message):
    with pytest.raises(psycopg.Error, match=message) as error:
        sql.execute(f"""SELECT {call} FROM (
            SELECT pdr_fit(1) AS m, pdr_fit(1, pdr_options(scale => 'log')) AS logged) f""")
    assert error.value.sqlstate == sqlstate and error.value.diag.message_hint


def test_size_is_bounded(sql):
    """A comb of a model, whose ranges have thousands of parts, and labels of a megabyte."""
    sizes = row(sql, """
        WITH points AS (SELECT i, i + sin(i) / 3 AS x, sin(i * 1.0 * i) AS y
                        FROM generate_series(1, 100000) i),
             fit AS (SELECT pdr_fit(x, 1 + i::bigint * i % 97, pdr_options(bandwidth => 0.01)) AS m,
                            repeat('<', 1000000) AS long FROM points)
        SELECT length(pdr_plot(m, long, long, long, fences => true)), length(pdr_plot_qq(m, long)),
               length(pdr_plot(ARRAY[m], ARRAY[long])),
               (SELECT length(pdr_plot_xy(array_agg(x), array_agg(y))) FROM points)
        FROM fit""")
    assert max(sizes[:3]) < 100_000 and sizes[3] < 500_000


@pytest.mark.parametrize("call", [
    "pdr_plot(pdr_fit(x), fences => true) || pdr_plot_qq(pdr_fit(x))",
    "pdr_plot_xy(array_agg(x), array_agg(x))",
    "pdr_plot(pdr_fit(point(x, sin(1e6 * x))) FILTER (WHERE x < 0.3))"])
def test_cancel(db, call):
    db.execute("CREATE TABLE t AS SELECT random() AS x FROM generate_series(1, 1000000)")
    check_cancels(db, f"SELECT length({call}) FROM t", tries=4)


def test_the_picture_in_the_docs_is_current(db, tmp_path):
    command = re.search(r"^\\copy .*'plot.svg'$", (ROOT / "docs/plots.md").read_text(), re.M)[0]
    subprocess.run(["psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-f", ROOT / "examples/synthetic.sql",
                    "-c", command, db.info.dbname], cwd=tmp_path, check=True)
    made, shown = (Picture((folder / "plot.svg").read_text().strip())
                   for folder in (tmp_path, ROOT / "docs"))
    assert made.texts == shown.texts


def test_published_shares_of_clashscores(pdb):
    """Shao et al. 2018 round the Normal quantiles to 2 and 2.58."""
    for level, z, by_z_score, by_tukey in ((0.05, 2, 3.2, 11.2), (0.01, 2.58, 2.2, 8.2)):
        percent = dict(rows(pdb, """
            SELECT method, round(100 * share::numeric, 1)::float8
            FROM pdr_compare((SELECT pdr_fit(clashscore) FROM entries), %s, %s)""", level, z))
        assert (percent["pdr"], percent["z_score"], percent["tukey"]) == (
            100 * level, by_z_score, by_tukey)


def test_a_tail_of_90000_bandwidths_leaves_the_bulk_readable(pdb):
    plot = picture(pdb, "SELECT pdr_plot(pdr_fit(multiplicity)) FROM entries")
    assert {"5", "10", "15", "26558", "5,314 flagged at 5%"} <= set(plot.texts)
    most_probable = [x for x, _ in plot.paths(BLUE)[0]]
    assert max(most_probable) - min(most_probable) > 40
