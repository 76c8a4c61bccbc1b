import pytest
from support import check_cancels


@pytest.mark.parametrize("call", ["pdr_rank(x) OVER () < 0.1", "mpr_interval(x, 0.99)"])
def test_long_computations_stop(db, call):
    db.execute("""SET max_parallel_workers_per_gather = 0; SET jit = off;
        CREATE UNLOGGED TABLE t AS SELECT tan(3 * random()) AS x
        FROM generate_series(1, 4000000)""")
    check_cancels(db, f"SELECT max(c::text) FROM (SELECT {call} AS c FROM t) s")
