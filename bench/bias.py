"""The rank-sum test beside rank() and SciPy, and the alignment aggregates beside length()."""

import math
from pathlib import Path

import numpy as np
from harness import Database, best_times, core, faster, heading, skewed, time_program, within
from scipy.stats import brunnermunzel, ks_2samp, mannwhitneyu, norm, ranksums

ROWS = 1_000_000
# One sort and one window. rank() gives a tie's first place and the running count its last.
BY_RANK = """
    SELECT (ranks - m * (n + 1) / 2) / sqrt(m * (n - m) / 12 * (n + 1 - ties / (n * (n - 1))))
    FROM (SELECT count(*)::float8 AS n, count(*) FILTER (WHERE s = 1)::float8 AS m,
                 sum((first + last)::float8) FILTER (WHERE s = 1) / 2 AS ranks,
                 sum(((last - first) * (last - first + 2))::float8) AS ties
          FROM (SELECT s, rank() OVER w AS first, count(*) OVER w AS last
                FROM t WINDOW w AS (ORDER BY x)) ranked) sums"""
OURS = "SELECT (pdr_ranksum(x, s = 1)).z FROM t"
MSA = ["msa_entropy", "msa_neff"]


def rank_sums(db: Database) -> None:
    heading(f"The rank-sum test on {ROWS:,} rows")
    for name, x in (("distinct values", skewed(ROWS)), ("rounded values", skewed(ROWS).round(2))):
        sample, other = np.split(x, 2)
        order = np.random.default_rng(3).permutation(ROWS)
        db.load("t", x=x[order], s=(order < ROWS // 2).astype(int))
        seconds, (z,) = time_program(core("time_ranksum"), x)
        assert all(math.isclose(db.run(query)[0][0], z) for query in (OURS, BY_RANK))
        assert math.isclose(mannwhitneyu(sample, other, use_continuity=False).pvalue,
                            2 * norm.sf(abs(z)))
        assert np.allclose(db.run("SELECT ks, -bm_t, bm_p FROM (SELECT (pdr_ranksum(x, s = 1)).* "
                                  "FROM t) test")[0],
                           [ks_2samp(sample, other)[0], *brunnermunzel(sample, other)])
        ours, by_rank = db.time(OURS, BY_RANK)
        faster(f"pdr_ranksum against rank() OVER, {name}", ours, by_rank, 3)
        faster(f"the core against scipy.stats.ranksums, {name}", seconds,
               best_times(lambda: ranksums(sample, other))[0], 2)


def load_alignment(db: Database, sequences: int, columns: int) -> None:
    """Synthetic, and as hard on the cache as can be: every column has every residue."""
    letters = np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY----", np.uint8)
    lines = letters[np.random.default_rng(4).integers(24, size=(sequences, columns + 1),
                                                      dtype=np.uint8)]
    lines[:, -1] = ord("\n")
    db.run("DROP TABLE IF EXISTS msa; CREATE UNLOGGED TABLE msa (sequence text)")
    with db.connection.cursor().copy("COPY msa FROM STDIN") as copy:
        copy.write(lines.tobytes())
    db.run("VACUUM (FREEZE, ANALYZE) msa")


def peak_kilobytes(query: str) -> int:
    """How far the query raises the peak address space of a new backend."""
    db = Database()
    db.run("SELECT msa_entropy('A')")
    status = Path(f"/proc/{db.connection.info.backend_pid}/status")
    before = int(status.read_text().split("VmSize:")[1].split()[0])
    db.run(query)
    return int(status.read_text().split("VmPeak:")[1].split()[0]) - before


def alignments(db: Database) -> None:
    heading("Alignments against sum(length(sequence))")
    memory = []
    for sequences, columns in ((1_000_000, 60), (300_000, 250), (50_000, 1500)):
        load_alignment(db, sequences, columns)
        shape = f"{sequences:,} sequences of {columns:,} columns"
        queries = [f"SELECT {name}(sequence) FROM msa" for name in MSA]
        peer, *ours = db.time("SELECT sum(length(sequence)) FROM msa", *queries)
        for name, time in zip(MSA, ours):
            within(f"{name}, {shape}", time, peer, 2)
        memory.append(f"| {shape} | " + " | ".join(f"{peak_kilobytes(q):,}" for q in queries))
    print(f"\n| Peak memory, kB | {' | '.join(MSA)} |\n|---|--:|--:|")
    print(*(f"{line} |" for line in memory), sep="\n")


def main() -> None:
    db = Database()
    rank_sums(db)
    alignments(db)


if __name__ == "__main__":
    main()
