"""Selection bias: the published data, the worked example, memory and cancelling."""

import bisect
import csv
import os
import random
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from support import ROOT, check_cancels, connect, data_folder, peak_growth, row, rows, value

EXAMPLE = ROOT / "examples/selection-bias"
PREFER_WORKERS = """SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;
                    SET min_parallel_table_scan_size = 0"""


def run(database, *command, text=None):
    return subprocess.run(command, input=text, text=True, capture_output=True,
                          env=dict(os.environ, PGDATABASE=database))


def run_example(database, plots, *data):
    """The cells of each line that it prints."""
    result = run(database, EXAMPLE / "run", "--plots", plots, *data)
    assert result.returncode == 0, result.stderr
    assert len(list(plots.iterdir())) == 4
    for plot in plots.iterdir():
        svg = ElementTree.parse(plot).getroot()
        assert ("synthetic" in "".join(svg.itertext())) == (not data)
        assert len(svg.findall(".//{*}path")) >= 2
    return [[cell.strip() for cell in line.split("|")] for line in result.stdout.splitlines()
            if "|" in line]


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    folder = data_folder("contacts")
    with connect() as admin:
        admin.execute("CREATE DATABASE contacts")
    with connect(dbname="contacts") as db:
        db.execute("CREATE EXTENSION pdr")
    return run_example("contacts", tmp_path_factory.mktemp("plots"), folder)


@pytest.fixture
def contacts(printed):
    with connect(dbname="contacts") as db:
        db.execute("SET jit = off")
        yield db


def reference(name):
    with open(data_folder("contacts") / name, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_rank_sums_of_pfam(contacts):
    for line in reference("reference_ranksum.tsv"):
        test = row(contacts, f"SELECT (pdr_ranksum({line['variable']}, in_pdb)).* FROM families")
        pairs = int(line["n_pdb"]) * int(line["n_other"])
        z, log10_p = float(line["z_tie_corrected"]), float(line["log10_p_tie_corrected"])
        assert test[:8] == pytest.approx(
            [*(float(line[key]) for key in ("n_pdb", "n_other", "median_pdb", "median_other")),
             float(line["U_pdb"]) / pairs, z, 10 ** log10_p, log10_p], rel=1e-9, abs=0)


@pytest.mark.parametrize("options", ["", "scale=log"])
def test_matched_families(contacts, options):
    notices = []
    contacts.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    target = sorted(value(contacts, "SELECT array_agg(n_seqs) FROM families WHERE NOT in_pdb"))
    draws = rows(contacts, """
        SELECT array_agg(acc ORDER BY acc), array_agg(n_seqs ORDER BY n_seqs)
        FROM (SELECT *, pdr_match(n_seqs, (SELECT pdr_fit(n_seqs, %s::pdr_options) FROM families
                                           WHERE NOT in_pdb), 150, seed)
                        OVER (PARTITION BY seed ORDER BY acc) AS drawn
              FROM families, generate_series(1, 10) seed
              WHERE in_pdb AND avg_len BETWEEN 50 AND 275) candidates
        WHERE drawn GROUP BY seed""", options)
    assert len({tuple(names) for names, _ in draws}) == 10
    for names, sizes in draws:
        assert len(set(names)) == 150
        assert max(abs(bisect.bisect(sizes, x) / 150 - bisect.bisect(target, x) / len(target))
                   for x in {*sizes, *target}) <= 0.03
    assert not notices


def test_weighted_families(contacts):
    weighted = row(contacts, """
        SELECT avg(w * n_seqs), avg(w * ln(n_seqs))
        FROM families, (SELECT pdr_fit(n_seqs) FILTER (WHERE in_pdb) AS sample,
                               pdr_fit(n_seqs) FILTER (WHERE NOT in_pdb) AS target FROM families) m,
             pdr_match_weight(sample, target, n_seqs) w WHERE in_pdb""")
    assert weighted == pytest.approx(row(contacts, """
        SELECT avg(n_seqs::float8), avg(ln(n_seqs)) FROM families WHERE NOT in_pdb"""), rel=0.01)


@pytest.mark.parametrize("settings", ["SET max_parallel_workers_per_gather = 0", PREFER_WORKERS],
                         ids=["serial", "parallel"])
def test_alignments_and_precisions(contacts, settings):
    contacts.execute(settings)
    if settings == PREFER_WORKERS:
        assert "Partial" in str(rows(contacts, "EXPLAIN TABLE alignments"))
    alignments = {line[:2]: line[2:] for line in rows(contacts, "TABLE alignments")}
    precisions = {line[:3]: line[3] for line in rows(contacts, "TABLE precisions")}
    cases = [(line, line["method"], None) for line in reference("reference.tsv")]
    cases += [(line, "mfdca", int(line["depth"])) for line in reference("thinning.tsv")
              if (line["profile"], line["seed"]) == ("evfold", "0")]
    assert len(cases) == len(precisions)
    for line, method, depth in cases:
        expected = [float(line[key]) for key in
                    ("depth", "n_top", "mean_entropy_bits", "neff_distinct", "neff_hh_global")]
        assert alignments[line["id"], depth] == pytest.approx(expected, abs=1e-9)
        assert precisions[line["id"], method, depth] == pytest.approx(float(line["precision"]))


def test_the_example_on_published_data(printed):
    assert ["all", "7093", "9414", "2256", "447", "0.734", "51.60", "-579.9"] in [
        cells[:8] for cells in printed]
    means = {cells[1]: cells[-1] for cells in printed if cells[0] == "mfdca" and len(cells) == 7}
    assert means == {"whole": "0.52", "1000": "0.50", "200": "0.28", "50": "0.17"}


def test_the_example_on_synthetic_data(db, tmp_path):
    printed = run_example(db.info.dbname, tmp_path)
    (taxon,) = [list(map(float, cells[1:])) for cells in printed if cells[0] == "taxon"]
    assert taxon[0] == pytest.approx(0.2, abs=0.03) and taxon[1] < -20 and max(taxon[2:]) < 0.05
    biased, weighted, matched, truth = map(float, printed[-1][1:])
    assert biased > truth + 0.05
    assert (weighted, matched) == pytest.approx((truth, truth), abs=0.005)


@pytest.fixture
def read_in(db):
    """Runs an import script on some text."""
    db.execute((EXAMPLE / "schema.sql").read_text())
    return lambda tool, text, *options: run(db.info.dbname, "psql", "-Xq", "-v", "protein=it's",
                                            *options, "-f", EXAMPLE / f"import-{tool}.sql",
                                            text=text)


STOCKHOLM = """# STOCKHOLM 1.0
#=GS hit/1-7 DE a "synthetic" \\ sequence

query           AC..D
hit/1-7         A-gsE
#=GR hit/1-7 PP 9.55*
#=GC RF         xx..x

query           E-F
hit/1-7         EKW
#=GC RF         x.x
//
"""
PAIRS = [(1, 2, 0.5), (1, 3, -0.25), (2, 3, 2)]
OUTPUTS = [
    ("jackhmmer", STOCKHOLM, [(1, "ACDEF"), (2, "A-EEW")]),
    ("ccmpred", "0\t5.0e-01\t-2.5e-01\t\n5.0e-01\t0\t2\t\n-2.5e-01\t2\t0\t\n", PAIRS),
    ("ccmpred", '0 0.5 -0.25\n0.5 0 2\n-0.25 2 0\n#>META> {"a": 1}\n', PAIRS),
    ("freecontact", "1 A 2 C 0.1 0.5\n1 A 3 D 0.2 -0.25\n2 C 3 D 0.3 2\n", PAIRS)]


def test_imports(db, read_in):
    for tool, text, expected in OUTPUTS:
        for spoilt in ("", text[:-25]):
            assert "HINT" in read_in(tool, spoilt).stderr, (tool, spoilt)
        for form in (text, text.replace("\n", " \r\n") + "\r\n"):
            assert read_in(tool, form).stderr == ""
            assert rows(db, "SELECT line, sequence FROM sequences ORDER BY 1" if tool == "jackhmmer"
                        else "SELECT i, j, score FROM predictions ORDER BY 1, 2") == expected
            db.execute("DELETE FROM sequences; DELETE FROM predictions")


@pytest.mark.parametrize("markup, options, message, first", [
    ("#=GF ID lyso-i2\n#=GC RF xx.xxx\n", [], "", "MKWLA"),
    ("#=GC RF xx.xxx\n", [], 'taking "full"', "MRWLA"),
    ("#=GC RF xx.xxx\n", ["-v", "query=lyso"], "", "MKWLA"),
    ("", ["-v", "query=lyso"], "", "MKWLA"),
    ("", ["-v", "protein=lyso"], "", "MKWLA"),
    ("", ["-v", "query=other"], 'could not find the query "other"', None),
    ("#=GC RF xxxxxx\n", [], "could not find the query", None),
    ("", [], "could not find the query", None)])
def test_columns_are_numbered_by_the_query_wherever_it_stands(db, read_in, markup, options, message,
                                                              first):
    text = f"# STOCKHOLM 1.0\npart --gWL-\nfull MR.WLA\nlyso MK.WLA\n{markup}//\n"
    errors = read_in("jackhmmer", text, *options).stderr
    assert message in errors and bool(errors) == bool(message)
    assert value(db, "SELECT array_agg(sequence ORDER BY line) FROM sequences") == (
        first and [first, "--WL-", *{"MKWLA", "MRWLA"} - {first}])


@pytest.mark.skipif(not (shutil.which("jackhmmer") and shutil.which("freecontact")),
                    reason="jackhmmer or freecontact is not installed")
def test_imports_from_the_programs_themselves(db, read_in, tmp_path):
    chance = random.Random(1)
    letters = "ACDEFGHIKLMNPQRSTVWY"
    query = "".join(chance.choices(letters, k=220))  # long enough to come in two blocks
    homologs = ["".join(chance.choice(letters) if 20 < i < 200 and chance.random() < 0.2 else c
                        for i, c in enumerate(query)) for _ in range(12)]
    (tmp_path / "query").write_text(f">mine\n{query}\n")
    (tmp_path / "all").write_text("".join(f">s{i}\n{s}\n" for i, s in enumerate(
        [*homologs, query[:100] + "GGGGGG" + query[100:]])))
    subprocess.run("jackhmmer --cpu 0 -N 1 -o log -A hits query all".split(), cwd=tmp_path,
                   check=True)
    assert read_in("jackhmmer", (tmp_path / "hits").read_text()).stderr == ""
    aligned = value(db, "SELECT array_agg(sequence ORDER BY line) FROM sequences")
    assert sorted(aligned) == sorted([query, query, *homologs])
    scores = subprocess.check_output(["freecontact", "--threads", "1"], text=True,
                                     input="".join(s[20:40] + "\n" for s in aligned))
    assert read_in("freecontact", scores).stderr == ""
    assert value(db, "SELECT count(*) FROM predictions") == 20 * 19 // 2


def test_a_folder_is_loaded_whole_or_not_at_all(db, read_in, tmp_path):
    header = "acc\tname\ttype\tn_seqs\tavg_len\tpct_identity\tin_pdb\n"
    files = {"pfam_families.tsv": header + "F1\tone\tDomain\t9\t\\N\t30\tt\n\n",
             "annotations.tsv": "acc\ttaxon\tcluster\nF1\tArchaea\t\\N\n",
             "it's :a `b`/aln.txt": "ACD\r\nA-D\r\n\r\n",
             "it's :a `b`/coords.tsv": "1\tA\t0\t0\t0\n \n\n"}
    faults = [{"pfam_families.tsv": files["pfam_families.tsv"].replace("acc\tname", "name\tacc")},
              {"pfam_families.tsv": header}, {"it's :a `b`/aln.txt": ">query\nACD\n"},
              {"it's :a `b`/aln.txt": "\n"}, {"it's :a `b`/coords.tsv": ""}]
    (tmp_path / "it's :a `b`").mkdir()
    for fault in [*faults, {}]:
        for name, text in (files | fault).items():
            (tmp_path / name).write_text(text)
        result = run(db.info.dbname, EXAMPLE / "load", tmp_path)
        assert all(name in result.stderr for name in fault)
        assert (result.returncode, value(db, "SELECT count(*) FROM families")) == (
            (1, 0) if fault else (0, 1)), result.stderr
    assert row(db, "SELECT taxon, cluster FROM population") == ("Archaea", "F1")
    assert row(db, "SELECT protein, sequences, neff FROM alignments") == ("it's :a `b`", 2, 1)


@pytest.mark.parametrize("call", [
    "msa_entropy(s), msa_neff(s)", "contact_precision(i, i % 16, 9, 100)"])
def test_memory_does_not_grow_with_the_rows(db, call):
    assert peak_growth(db, f"""SELECT {call} FROM (SELECT generate_series(1, 2000000) AS i,
        repeat('ACDEFGHIKL', 10) AS s) t""") < 2 << 20


def test_long_computations_stop(db):
    db.execute("""SET max_parallel_workers_per_gather = 0; SET jit = off;
        CREATE UNLOGGED TABLE t AS SELECT random() AS x, random() AS y
        FROM generate_series(1, 1500000)""")
    for query in [
            """SELECT pdr_ranksum(x, y < 0.5), pdr_spearman(x, y),
                      contact_precision(x, 16 * y, 9, 999999) FROM t""",
            "SELECT pdr_pearson(x, y, x < y), pdr_category_bias(left(y::text, 7), x, x < y) FROM t",
            """SELECT count(*) FILTER (WHERE drawn)
               FROM (SELECT pdr_match(x, left(y::text, 7), (SELECT pdr_fit(y) FROM t), 50000)
                            OVER () AS drawn FROM t) s""",
            """SELECT msa_neff(s, 'weighted')
               FROM repeat('ACDEFGHIKL', 300) s, generate_series(1, 60000)""",
            """SELECT count(*) FILTER (WHERE drawn)
               FROM (SELECT pdr_match(x, (SELECT pdr_fit(y * y) FROM (TABLE t LIMIT 999) few),
                                      1400000) OVER () AS drawn FROM t) s"""]:
        check_cancels(db, query, tries=4)
