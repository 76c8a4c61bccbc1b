"""Calls every function in the catalog with NULL, empty and extreme arguments. Each call must give
an answer or a deliberate error, and many thousands must leave the backend's memory as it was."""

import random

import psycopg
import pytest
from support import process_bytes, rows, value

NUMBERS = ["NaN", "Infinity", "-Infinity", "1.7e308", "-1.7e308", "5e-324", "1e-300", "0", "-0",
           "-1", "0.01", "0.05", "0.49", "1", "3", "1e15"]
OPTIONS = ["", "bandwidth=5e-324", "bandwidth=1.7e308", "adjust=1e300", "adjust=1e-300",
           "scale=log",
           "lower_limit=1, upper_limit=1", "lower_limit=Infinity", "selector=ucv", "selector=mlcv",
           "selector=amise", "kernel=uniform", "adaptive=knn", "adaptive=knn, k=1e12",
           "adaptive=variable", "adaptive=variable_unscaled", "discrete=true", "period=360",
           "period=5e-324", "period=1.7e308", "period_y=24",
           "bandwidth=1, bandwidth_y=1e-300"]
COLUMNS = {
    "ordinary": [str(i * i % 101 / 7) for i in range(300)],
    "extreme": NUMBERS * 2,
    "constant": ["3"] * 30,
    "single": ["1e-300"],
    "tiny": [f"{i}e-323" for i in range(1, 200)],
    "huge": [f"{i - 170}e306" for i in range(340)],
    "invalid": ["NaN"],
}
LITERALS = {
    "double precision": NUMBERS,
    "real": ["NaN", "-Infinity", "3.4e38", "1e-45", "0", "0.05", "1"],
    "integer": ["-2147483648", "-1", "0", "1", "2", "40", "2147483647"],
    "bigint": ["-9223372036854775808", "-1", "0", "1", "5", "999999999999", "9223372036854775807"],
    "numeric": [*NUMBERS, "1e999", "-1e-999", "9007199254740993.5"],
    "boolean": ["true", "false"],
    "text": ["", " ", "x", "id", "w", "warn", "error", "weighted",
             "AC-D", "<a>'\"\\%s", "é" * 5000],
    "point": [f"({x},{y})" for x in ("0", "NaN", "1e308", "-1e308") for y in ("3", "5e-324")],
    "pdr_options": OPTIONS,
    "nummultirange": ["{}", "{(,)}", "{[1,2],[3,NaN]}", "{[-1e999,1e-999]}"],
    "jsonb": ["{}", "[]", "null", '{"x": {"upper_limit": 1e999, "missing": ["NaN", 3]}}',
              '{"x": {"period": 5e-324}, "y": {"scale": "log", "lower_limit": -1.7e308}}',
              '{"name": {"missing": "tiny", "lower_limit": "a"}}', '{"id": {"period": 1.7e308}}'],
    "regclass": ["data", "nothing", "pg_class", "4000000000"],
}
SIGNATURES = """
    SELECT proname, prokind, proargtypes::regtype[]::text[], aggkind = 'o', aggnumdirectargs
    FROM pg_proc JOIN pg_depend ON objid = pg_proc.oid AND classid = 'pg_proc'::regclass
    JOIN pg_extension ON pg_extension.oid = refobjid AND extname = 'pdr'
    LEFT JOIN pg_aggregate ON aggfnoid = pg_proc.oid
    WHERE NOT proargtypes::regtype[] && '{internal,cstring}' AND prorettype <> 'trigger'::regtype
    ORDER BY pg_proc.oid::regprocedure::text"""


class Arguments:
    """Seeded SQL for an argument of any type."""

    def __init__(self, db):
        self.random = random.Random(1)
        db.execute("CREATE TABLE data (id serial, name text, x float8, y float8);"
                   "CREATE TABLE nothing (LIKE data)")
        for name, column in COLUMNS.items():
            for x, y in zip(column + [None], column[7:] + column[:7] + [None]):
                db.execute("INSERT INTO data (name, x, y) VALUES (%s, %s, %s)", (name, x, y))
        self.literals = dict(LITERALS, pdr_model=self.fits(db, "x"),
                             pdr_model2d=self.fits(db, "point(x, y)"),
                             pdr_table_model=self.table_models(db))

    @staticmethod
    def table_models(db):
        models = []
        for name in [*COLUMNS, "none"]:
            db.execute(f"CREATE VIEW {name} AS SELECT * FROM data WHERE name = '{name}'")
            models += [value(db, "SELECT pdr_audit_fit(%s, 'id', rules => %s)", name, rules)
                       for rules in ([], ["x < y", "name || id <> ''"])]
        return models

    @staticmethod
    def fits(db, column):
        models = []
        for options in OPTIONS:
            try:
                models += [model for model, in rows(
                    db, f"SELECT pdr_fit({column}, %s::pdr_options) FROM data GROUP BY name "
                        "ORDER BY name", options) if model]
            except psycopg.errors.InvalidParameterValue:
                pass
        return models

    def constant(self, kind):
        if kind == "record":
            return f"(SELECT data FROM data WHERE id = {self.random.randrange(950)})"
        if kind == "anycompatible":
            kind = self.random.choice(["double precision", "real", "bigint", "text"])
        if self.random.random() < 0.05:
            return f"NULL::{kind}"
        if kind.endswith("[]"):
            items = (self.constant(kind[:-2]) for _ in range(self.random.randrange(4)))
            return f"ARRAY[{', '.join(items)}]::{kind}"
        return "'{}'::{}".format(self.random.choice(self.literals[kind]).replace("'", "''"), kind)

    def per_row(self, kind, first):
        columns = {"double precision": "x" if first else "y", "point": "point(x, y)",
                   "text": "x::text", "boolean": "id % 3 = 0", "numeric": "x::numeric"}
        if kind in columns and self.random.random() < (0.9 if first else 0.3):
            return columns[kind]
        return self.constant(kind)

    def statement(self, name, kind, types, ordered, direct):
        if kind in "fp":
            call = f"{name}({', '.join(map(self.constant, types))})"
            return f"CALL {call}" if kind == "p" else f"SELECT count(f::text) FROM {call} f"
        direct = direct or 0
        each = ", ".join(self.per_row(t, i == 0) for i, t in enumerate(types[direct:]))
        constants = ", ".join(map(self.constant, types[:direct]))
        call = (f"{name}({constants}) WITHIN GROUP (ORDER BY {each})" if ordered
                else f"{name}({each}) {'OVER ()' if kind == 'w' else ''}")
        return f"SELECT {call} FROM data WHERE name = '{self.random.choice([*COLUMNS, 'none'])}'"


def test_every_function_survives_extreme_arguments(db):
    arguments = Arguments(db)
    db.execute("SET statement_timeout = '60s'; SET jit = off")
    faults, answered = [], 0
    for signature in rows(db, SIGNATURES):
        for _ in range(60 if signature[2] else 1):
            statement = arguments.statement(*signature)
            try:
                db.execute(statement)
                answered += 1
            except psycopg.Error as error:
                assert not db.broken, statement
                # Internal errors, memory or time run out, and arithmetic that nobody checked.
                if error.sqlstate[:2] in ("XX", "53", "57") or error.sqlstate in ("22003", "22012"):
                    faults.append(f"{statement[:300]}: {error}")
    assert not faults, "\n".join(faults[:10])
    assert answered > 1000


def test_every_table_model_judges_every_extreme_row(db):
    """Random arguments seldom make a whole valid call of the audit, so this makes them all."""
    arguments = Arguments(db)
    for model in arguments.literals["pdr_table_model"]:
        assert value(db, """SELECT count(*) FROM data, pdr_audit_row(%s::pdr_table_model, data)
                            WHERE NOT score BETWEEN 0 AND 99 OR message IS NULL""", model) == 0
    for source in ["data", *COLUMNS]:
        for settings in ["{}", *LITERALS["jsonb"][3:5], LITERALS["jsonb"][6]]:
            assert value(db, """SELECT bool_and(score BETWEEN 0 AND 99 AND message IS NOT NULL)
                FROM pdr_audit(%s, settings => %s, top => 9999)""", source, settings), settings


@pytest.mark.parametrize("statement", [
    "PERFORM pdr_rank(x + i) OVER (), pdr_flag(x + i, 0.2) OVER () FROM small",
    "PERFORM mpr_interval(x + i), pdr_rank(2) WITHIN GROUP (ORDER BY x) FROM small",
    "PERFORM pdr_flag(m, i, 0.2), pdr_summary(m), pdr_curve(m, 3), m::text::pdr_model "
    "FROM (SELECT pdr_merge(m) AS m FROM (SELECT pdr_fit(x + i) AS m FROM small) f) s",
    "PERFORM pdr_rank(x, pdr_options(adjust => x + i)) OVER () FROM small",
    "PERFORM pdr_rank(1 / (x - 5)) OVER (), mpr_interval(x) OVER () FROM small",
    "PERFORM overlay(pdr_fit(x + i)::text PLACING '++' FROM 9)::pdr_model FROM small",
], ids=["window", "aggregate", "model", "our error", "their error", "damaged model"])
def test_memory_is_flat_over_many_calls(db, statement):
    db.execute("""SET pdr.model_cache_size = '1MB';
                  CREATE TABLE small AS SELECT generate_series(1, 6)::float8 AS x""")

    def held_after(first, last):
        db.execute(f"""DO $$ BEGIN FOR i IN {first}..{last} LOOP
            BEGIN {statement}; EXCEPTION WHEN data_exception THEN NULL; END; END LOOP; END $$""")
        return (value(db, "SELECT sum(total_bytes) FROM pg_backend_memory_contexts"),
                process_bytes(db, "RssAnon"))

    before, after = held_after(1, 5000), held_after(5001, 105_000)
    assert after[0] - before[0] < 300_000
    assert after[1] - before[1] < 1_000_000
