"""pdr_audit: how many wrong cells it finds, and how long it takes."""

import csv
import math
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import BENCH, DATA, SIZES, Database, faster, heading, r_script, row, within

SLIPS = 20  # in each column
# Columns that hold at most a few fold either side of what their row predicts.
TENFOLD = {"diamonds": "carat depth table price x y z",
           "weather": "temp dewp humid wind_gust pressure",
           "planes": "year seats",
           "entries": "resolution rfree completeness protein_b computed_b matthews solvent"}
# The columns that are left: their sound values span more than tenfold in like rows.
WIDE = {"weather": "wind_speed visib", "entries": "weight multiplicity water_b"}
MILES = {"diamonds": "carat x y z", "weather": "temp pressure", "planes": "seats",
         "entries": "matthews solvent"}
CODES = {"diamonds": "color clarity", "weather": "origin", "planes": "manufacturer model"}


def is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


def read(path: Path) -> list[list[str]]:
    with open(path, newline="") as file:
        return list(csv.reader(file))


def load(db: Database, name: str, path: Path) -> None:
    """A file as a table with the key id, its numbers as float8 and the rest as text."""
    names, *lines = read(path)
    columns = [f'"{column}" ' + ("int" if column == "id" else
                                 "timestamptz" if column == "time_hour" else
                                 "float8" if all(not x or is_number(x) for x in cells) else "text")
               for column, cells in zip(names, zip(*lines))]
    db.run(f"DROP TABLE IF EXISTS {name}; CREATE UNLOGGED TABLE {name} ({', '.join(columns)})")
    # Before the rows come, since a table does not keep them in the order of the file.
    db.run(f"ALTER TABLE {name} ADD IF NOT EXISTS id serial, ADD PRIMARY KEY (id)")
    quoted = ", ".join(f'"{column}"' for column in names)
    statement = f"COPY {name} ({quoted}) FROM STDIN CSV HEADER"
    with db.connection.cursor().copy(statement.encode()) as copy:
        copy.write(path.read_text())
    db.run(f"VACUUM (FREEZE, ANALYZE) {name}")


def average_precision(scores: list[float], is_wrong: list[bool]) -> float:
    """As scikit-learn defines it: cells with equal scores enter together."""
    _, places, counts = np.unique(-np.array(scores), return_inverse=True, return_counts=True)
    hits = np.bincount(places, weights=is_wrong)
    return float((hits * hits.cumsum() / counts.cumsum()).sum() / hits.sum())


def precision_on(db: Database, folder: Path) -> float:
    (names, *dirty), (_, *clean) = read(folder / "dirty.csv"), read(folder / "clean.csv")
    found = {(int(key), column): score for key, column, score in db.run(
        """SELECT key, column_name, score FROM pdr_audit('t', top => 10000000)
           WHERE key IS NOT NULL""")}
    scores, is_wrong = [], []
    for name, given, right in zip(names, zip(*dirty), zip(*clean)):
        numeric = all(not x or is_number(x) for x in given)
        for key, (x, y) in enumerate(zip(given, right), 1):
            if x and (numeric or folder.name.startswith("text")):
                scores.append(found.get((key, name), 0))
                is_wrong.append(float(x) != float(y) if numeric and is_number(y) else x != y)
    return average_precision(scores, is_wrong)


def outliertree_seconds(path: Path) -> float | None:
    """None unless R has that package. PDR_RSCRIPT may name another R."""
    command = r_script("outliertree.R", str(path))
    command[0] = os.environ.get("PDR_RSCRIPT", command[0])
    result = subprocess.run(command, capture_output=True, text=True)
    return float(result.stdout) if result.returncode == 0 else None


def known_errors(db: Database) -> None:
    peers = {name: max(float(x) for x in figures[:3] if x)
             for name, *figures in read(DATA / "errors/peers.csv")[1:]}
    print("\n### Average precision\n\n| Set | Ours | Best peer |\n|---|--:|--:|")
    ours, times = {}, {}
    for name in peers:
        load(db, "t", DATA / "errors" / name / "dirty.csv")
        ours[name] = precision_on(db, DATA / "errors" / name)
        times[name] = (db.time("SELECT count(*) FROM pdr_audit('t')", budget=1)[0],
                       outliertree_seconds(DATA / "errors" / name / "dirty.csv"))
        print(f"| {name} | {ours[name]:.3f} | {peers[name]:.3f} |", flush=True)
    real = [name for name in ours if name.startswith("real")]
    injected = [ours[name] for name in ours if name.startswith("inj")]
    ratio = math.exp(np.mean([math.log(ours[name] / peers[name]) for name in real]))
    print(f"\nReal errors: mean {np.mean([ours[name] for name in real]):.3f} (target 0.40), and "
          f"{ratio:.1f} times the best peer (3). Injected: mean {np.mean(injected):.3f} (0.60).")

    heading("pdr_audit against outliertree")
    with tempfile.NamedTemporaryFile("wb") as file:
        with db.connection.cursor().copy("COPY entries TO STDOUT CSV HEADER") as copy:
            file.writelines(copy)
        file.flush()
        whole = (db.time("SELECT count(*) FROM pdr_audit('entries')")[0],
                 outliertree_seconds(Path(file.name)))
    if whole[1] is None:
        print("| Skipped: R has no outliertree | | | | |")
        return
    for name, (seconds, peer) in times.items():
        faster(name, seconds, peer or math.nan, 2)
    faster("All nine", sum(t[0] for t in times.values()), sum(t[1] or 0 for t in times.values()), 2)
    faster("The PDB table", whole[0], whole[1], 10)


def plant(db: Database, kind: str, tables: dict[str, str], up: str, down: str) -> None:
    """Changes some cells of each column by `up` or `down`, in which {} stands for the cell."""
    planted = found = offered = right = 0
    for table, names in tables.items():
        db.table("t", f"SELECT * FROM {table}")
        db.run("DROP TABLE IF EXISTS slips; CREATE TABLE slips (key text, name text, was text)")
        for name in names.split():
            cell = f'"{name}"'
            db.run(f"""INSERT INTO slips SELECT id, '{name}', {cell} FROM t
                       WHERE {cell} <> {up.format(cell)} AND id::text NOT IN (SELECT key FROM slips)
                       ORDER BY md5(id || '{name}') LIMIT {SLIPS};
                       UPDATE t SET {cell} = CASE WHEN md5(key) < '8' THEN {up.format(cell)}
                                                  ELSE {down.format(cell)} END
                       FROM slips WHERE key = id::text AND name = '{name}'""")
        for was, listed, suggestion in db.run("""
                SELECT was, a.key IS NOT NULL, suggestion FROM slips s
                LEFT JOIN pdr_audit('t', 'id') a ON (a.key, column_name) = (s.key, name)"""):
            planted += 1
            found += listed
            offered += suggestion is not None
            right += suggestion == was or (suggestion is not None and is_number(was)
                                           and math.isclose(float(suggestion), float(was),
                                                            rel_tol=0.01))
    print(f"| {kind} | {planted} | {found / planted:.0%} | {offered} "
          f"| {right / max(offered, 1):.0%} |", flush=True)


def planted_slips(db: Database) -> None:
    for name in ("diamonds", "weather", "planes"):
        load(db, name, DATA / f"tables/{name}.csv")
    print("\n### Planted slips\n\n| Kind | Planted | Found (target 85%) | Suggestions "
          "| Right (target 90%) |\n|---|--:|--:|--:|--:|")
    plant(db, "Tenfold", TENFOLD, "{} * 10", "{} / 10")
    plant(db, "Tenfold, in widely scattered columns", WIDE, "{} * 10", "{} / 10")
    plant(db, "Miles for kilometres", MILES, "{} * 1.609344", "{} / 1.609344")
    plant(db, "A century, in years", {"planes": "year"}, "{} + 100", "{} - 100")
    plant(db, "A century, in timestamps", {"weather": "time_hour"},
          "{} + interval '100 years'", "{} - interval '100 years'")
    plant(db, "A lower-cased code", CODES, "lower({})", "lower({})")


def numbers(db: Database, rows: int, columns: int, related: bool) -> None:
    """Synthetic columns, Normal and log-normal in turn. Related ones share three factors."""
    random = np.random.default_rng(1)
    factors = random.normal(size=(rows, 3))
    data = {"id": np.arange(rows)}
    for k in range(columns):
        z = random.normal(size=rows)
        if related:
            z = 0.3 * z + factors @ random.normal(size=3) / 2 + 0.2 * factors[:, k % 3] ** 2
        data[f"x{k}"] = 50 + 8 * z if k % 2 == 0 else np.round(np.exp(3 + z / 2), 2)
    db.load("t", **data)


def speed(db: Database) -> None:
    audit = "SELECT count(*) FROM pdr_audit('t', 'id')"
    heading("pdr_audit on 12 numbers, against one Z-score window query")
    flags = " OR ".join(f"abs(x{k} - avg(x{k}) OVER ()) > 3 * stddev(x{k}) OVER ()"
                        for k in range(12))
    for rows, related in ((10_000, True), (100_000, True), (SIZES[0], False), (SIZES[0], True)):
        numbers(db, rows, 12, related)
        ours, peer = db.time(audit, f"SELECT count(*) FROM (SELECT {flags} AS f FROM t) s WHERE f")
        case = f"{rows:,} rows, {'related' if related else 'independent'}"
        if rows < SIZES[0]:
            row(case, ours, peer, f"{ours / peer:.2f}x its time", "none", True)
        else:
            within(case, ours, peer, 1)

    heading("pdr_audit_row in two processes, against one")
    db.table("fit", "SELECT pdr_audit_fit('t', 'id') AS model")
    by_row = "SELECT count(*) FROM t, pdr_audit_row((SELECT model FROM fit), t) WHERE id < 300000"
    workers = "SET max_parallel_workers_per_gather = "
    two, one = db.time(f"{workers}1; {by_row}; {workers}0", by_row)
    faster("300,000 rows", two, one, 1.7)

    heading("pdr_audit as the table grows")
    for case, small, large, target in (
            ("4,000,000 rows against 1,000,000", (1_000_000, 12), (4_000_000, 12), 4),
            ("200 columns against 50", (100_000, 50), (100_000, 200), 5)):
        seconds = []
        for rows, columns in (large, small):
            numbers(db, rows, columns, True)
            seconds += db.time(audit)
        within(case, seconds[0], seconds[1], target)


def main() -> None:
    db = Database()
    if (DATA / "errors").is_dir():
        subprocess.run([BENCH.parent / "examples/load-pdb", DATA / "pdb2018"], check=True)
        known_errors(db)
        planted_slips(db)
    speed(db)


if __name__ == "__main__":
    main()
