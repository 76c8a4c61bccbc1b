"""examples/paper, on the data of Shao et al. 2018."""

import csv
import re
import subprocess
from xml.etree import ElementTree

import pytest
from support import ROOT, connect, data_folder, published, value

REBUILD = ROOT / "examples/paper/rebuild"


def databases_left():
    with connect() as admin:
        return value(admin, "SELECT count(*) FROM pg_database WHERE datname LIKE 'pdr_paper%'")


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper") / "it's new"
    subprocess.run([REBUILD, data_folder("pdb2018"), folder], check=True)
    assert databases_left() == 0
    return folder


def lines_of(file):
    with open(file, newline="") as opened:
        return list(csv.reader(opened))[1:]


@pytest.mark.parametrize("ours, theirs", [
    ("summary.csv", "R/summary.csv"), ("mprs.csv", "R/MPRs.csv"),
    ("summary_h.csv", "Compute_different_bandwidth/summary_h.csv")])
def test_every_published_value_is_rebuilt(output, ours, theirs):
    expected = {(name, quantity): number for name, line in published(theirs).items()
                for quantity, number in line.items()}
    lines = lines_of(output / ours)
    assert {(name, quantity): float(shown) for name, quantity, shown, _, _ in lines} == expected
    assert {(name, quantity): float(pdr) for name, quantity, _, pdr, _ in lines} == pytest.approx(
        expected, abs=0.000501)
    assert {line[-1] for line in lines} == {"t"}


def test_only_the_bandwidths_that_were_no_optima_differ(output):
    lines = lines_of(output / "bandwidths.csv")
    assert len(lines) == 8
    assert {name: float(pdr) for name, _, pdr, agrees in lines if agrees == "f"} == pytest.approx(
        {"h.mlcv": 6.8935, "h.amise": 1.637847}, rel=0.001)


def test_figures(output):
    page = (output / "index.html").read_text()
    for number, panels, text in ((1, 44, "Normal quantile"), (2, 4, "Tukey: 11.2%"),
                                 (3, 4, "65% MPR: 2.68 to 5.81 and 6 to 7.287"),
                                 (4, 2, "nucleic acid (6,933)"), (5, 1, "h.knn (10,000)")):
        svg = (output / f"figure-{number}.svg").read_text().strip()
        figure = ElementTree.fromstring(svg)
        assert len(figure.findall("{*}g/{*}svg")) == panels
        assert text in figure.itertext()
        assert svg in page
    assert page.count('class="differs"') == 2


def test_a_wrong_folder_is_named(tmp_path):
    result = subprocess.run([REBUILD, tmp_path, tmp_path / "out"], capture_output=True, text=True)
    assert result.returncode == 1
    assert f"could not load {tmp_path}/R/summary.csv" in result.stderr
    assert databases_left() == 0 and not (tmp_path / "out").exists()


def test_an_empty_file_is_named_and_a_blank_line_is_no_row(tmp_path):
    (tmp_path / "R").mkdir()
    (tmp_path / "R/summary.csv").write_text("," * 33 + "\n\n")
    (tmp_path / "R/MPRs.csv").write_text("\n")
    result = subprocess.run([REBUILD, tmp_path, tmp_path / "out"], capture_output=True, text=True)
    assert result.returncode == 1
    assert f"{tmp_path}/R/MPRs.csv is empty" in result.stderr


def test_the_loader_takes_blank_lines_and_refuses_an_empty_file(db, tmp_path):
    loader = ROOT / "examples/load-pdb"
    folder = tmp_path / "Data/Data_clean"
    folder.mkdir(parents=True)
    for item in re.findall(r"^  \[\w+\]=(\S+)$", loader.read_text(), re.M):
        (folder / item).write_text("1ABC\t2.5\r\n\r\n")
    last = folder / "weight_in_asu.polymer"
    for text, status in (("", 1), ("\n", 1), ("1ABC\t7\n\n\n", 0)):
        last.write_text(text)
        result = subprocess.run([loader, tmp_path, db.info.dbname], capture_output=True, text=True)
        assert (result.returncode, f"{last} is empty" in result.stderr) == (status, status == 1)
    assert value(db, "SELECT (id, rfree, weight)::text FROM entries") == "(1ABC,2.5,7)"
