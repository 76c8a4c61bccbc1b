"""What a curator needs of pdr_audit: wrong cells are found and named, and sound ones are left."""

import pytest
from support import data_folder, rows, value

NOISE = "zoo.normal(id, {})".format


def findings(db, table="t", more=""):
    """The likely errors by (key, column), each as (kind, suggestion, message)."""
    return {(key, column): rest for key, column, *rest in rows(db, f"""
        SELECT key, column_name, kind, suggestion, message
        FROM pdr_audit('{table}', 'id'{more})""")}


def make(db, count, **columns):
    """A table t whose columns may use id, and those before them."""
    source = f"generate_series(1, {count}) id"
    for name, expression in columns.items():
        source += f", LATERAL (SELECT {expression} OFFSET 0) {name} ({name})"
    db.execute(f"DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT * FROM {source}")


def make_clean_table(db, count, seed):
    laws = [law for law, in rows(db, "SELECT law FROM zoo.laws ORDER BY law")]
    db.execute(f"""DROP TABLE IF EXISTS t; CREATE TABLE t AS
        SELECT id, {", ".join(f"{law}.x AS {law}" for law in laws)},
               md5(id::text) AS token, 1000 + id AS serial_number,
               timestamp '2020-01-01' + (id + u) * interval '17 minutes' AS seen,
               date '1990-01-01' + (9000 * v)::int AS born, u < 0.3 AS is_new, v < 0.001 AS is_rare,
               'maker ' || floor(u ^ -1.2) AS maker, round(360 * w) AS bearing,
               CASE WHEN w < 0.99 THEN 0 ELSE floor(1 / u) END AS claims,
               concat_ws(' ', 'Sample', left(md5(u::text), 5), 'was kept', (400 * v)::int) AS note
        FROM generate_series(1, {count}) id
             {" ".join(f"JOIN zoo.draw('{law}', {count}, {100 * seed + k}) {law} USING (id)"
                       for k, law in enumerate(laws))},
             zoo.uniform(id, {seed}) u, zoo.uniform(id, {seed + 20}) v,
             zoo.uniform(id, {seed + 40}) w""")
    return laws


@pytest.mark.parametrize("count, seeds", [(30000, 3), (1000, 10), (200, 10), (60, 10)])
def test_clean_tables_are_quiet(zoo, count, seeds):
    found = []
    for seed in range(1, seeds + 1):
        make_clean_table(zoo, count, seed)
        found += [message for *_, message in findings(zoo).values()]
    assert len(found) <= 5, found


def test_a_gross_error_in_each_law_is_found(zoo):
    laws = make_clean_table(zoo, 5000, 1)
    for k, law in enumerate(laws, 1):
        zoo.execute(f"UPDATE t SET {law} = gross FROM zoo.laws WHERE law = '{law}' AND id = {k}")
    assert set(findings(zoo)) == {(str(k), law) for k, law in enumerate(laws, 1)}


def test_scores_say_how_rare_a_sound_cell_is(zoo):
    make(zoo, 20000, a=NOISE(1), b=f"a + {NOISE(2)} / 5", c=f"exp({NOISE(3)})")
    shares = rows(zoo, """
        SELECT avg((score >= 1)::int)::float8, avg((score >= 2)::int)::float8
        FROM pdr_audit('t', 'id', top => 60000) GROUP BY column_name""")
    assert shares == [pytest.approx((0.1, 0.01), rel=0.5)] * 3


@pytest.mark.parametrize("share", [0.001, 0.07, 0.3, 0.45])
@pytest.mark.parametrize("law, placeholder",
                         [("normal", -999), ("lognormal", -1), ("counts", 9999)])
def test_a_repeated_far_value_is_a_placeholder(zoo, law, placeholder, share):
    zoo.execute(f"""CREATE TABLE t AS SELECT id, CASE WHEN id <= {4000 * share} THEN {placeholder}
                    ELSE x END AS x FROM zoo.draw('{law}', 4000)""")
    found = findings(zoo)
    assert {int(key) for key, _ in found} == set(range(1, int(4000 * share) + 1))
    assert {kind for kind, *_ in found.values()} == {"placeholder"}


@pytest.mark.parametrize("wrong, words",
                         [("100 * x", "8% of the values of y lie about 100 times above"),
                          ("0", "8% of the values of y are 0")])
def test_errors_in_bulk_make_one_finding_unless_a_column_explains_them(zoo, wrong, words):
    make(zoo, 5000, x=f"50 + 5 * {NOISE(1)}", y=f"CASE WHEN id % 25 < 2 THEN {wrong} ELSE x END",
         site="CASE WHEN id % 25 < 2 THEN 'north' ELSE 'south' END")
    found = findings(zoo, more=", exclude => '{x,site}'")
    assert list(found) == [(None, "y")] and words in found[None, "y"][2]
    assert value(zoo, """SELECT count(*) FROM pdr_audit('t', 'id', '{y}', top => 401)
                         WHERE key::int % 25 < 2""") == 400
    assert findings(zoo, more=", exclude => '{x}'") == {}


@pytest.fixture
def orders(zoo):
    """Exact relations among columns with long tails."""
    make(zoo, 4000, price=f"round(exp(3 + {NOISE(1)})::numeric, 2)",
         quantity="1 + floor(30 * zoo.uniform(id, 2) ^ 2)", net="price * quantity",
         freight=f"round(exp(4 + {NOISE(3)} / 2)::numeric, 2)", total="net + freight",
         weight=f"round((quantity * exp(1 + {NOISE(4)} / 50))::numeric, 2)")
    assert findings(zoo) == {}
    return zoo


@pytest.mark.parametrize("column, change, kind", [
    ("price", "price * 10", "unit"), ("net", "net / 100", "unit"), ("total", "-total", "unit"),
    ("weight", "weight * 1000", "unit"), ("quantity", "quantity + 9", "inconsistent"),
])
def test_the_wrong_cell_of_a_row_is_blamed(orders, column, change, kind):
    keys = value(orders, """SELECT (array_agg(id ORDER BY id))[:5] FROM t
                            WHERE quantity BETWEEN 4 AND 9""")
    right = dict(rows(orders, f"SELECT id::text, {column}::float8 FROM t WHERE id = ANY (%s)",
                      keys))
    orders.execute(f"UPDATE t SET {column} = {change} WHERE id = ANY (%s)", [keys])
    found = findings(orders)
    assert set(found) == {(key, column) for key in right}
    for (key, _), (found_kind, suggestion, _) in found.items():
        if kind == "unit":
            assert (found_kind, float(suggestion)) == (kind, pytest.approx(right[key]))


def test_two_cells_that_cannot_be_told_apart_are_both_named(zoo):
    make(zoo, 3000, celsius=f"15 + 8 * {NOISE(1)}", fahrenheit="32 + 1.8 * celsius")
    zoo.execute("UPDATE t SET celsius = 9.3, fahrenheit = 70.1 WHERE id = 1")
    ((key, _), (_, suggestion, message)), = findings(zoo).items()
    assert (key, suggestion) == ("1", None)
    assert "or else" in message and "celsius" in message and "fahrenheit" in message


def test_swaps_units_and_centuries_are_repaired(zoo):
    make(zoo, 3000, height=f"round((170 + 9 * {NOISE(1)})::numeric)",
         mass=f"round((height - 100 + 7 * {NOISE(2)})::numeric)",
         minutes=f"round(exp(5 + {NOISE(3)} / 3)::numeric)",
         km=f"round((12.3 * minutes * (1 + {NOISE(4)} / 300))::numeric)", fuel="km * 3 + 50",
         born="date '1960-01-01' + (15000 * zoo.uniform(id, 5))::int")
    zoo.execute("""UPDATE t SET height = 68, mass = 171 WHERE id = 1;
                   UPDATE t SET minutes = 150, km = 1146, fuel = 5585 WHERE id = 2;
                   UPDATE t SET minutes = 150, km = 8145, fuel = 5585 WHERE id = 3;
                   UPDATE t SET born = '2075-03-01' WHERE id = 4;
                   UPDATE t SET born = '1888-02-29' WHERE id = 5""")
    assert {cell: rest[:2] for cell, rest in findings(zoo).items()} == {
        ("1", "height"): ["swap", "171"], ("1", "mass"): ["swap", "68"],
        ("2", "km"): ["unit", "1844"], ("3", "km"): ["swap", "1845"],
        ("4", "born"): ["unit", "1975-03-01"], ("5", "born"): ["unit", "1988-02-29"]}


def test_rows_that_share_a_category_share_a_value(zoo):
    make(zoo, 3000, model="'M' || md5((id % 200)::text)", seats="20 + abs(hashtext(model)) % 300")
    zoo.execute("""UPDATE t SET seats = 330 - seats
                   WHERE id IN (SELECT id FROM t WHERE seats < 60 LIMIT 3)""")
    assert [column for _, column in findings(zoo)] == ["seats"] * 3


def test_a_row_may_explain_a_far_value(zoo):
    make(zoo, 20000, is_other="id % 100 = 0",
         size=f"CASE WHEN is_other THEN exp(3 + {NOISE(1)} / 2) ELSE 2 + {NOISE(1)} / 3 END",
         gauge=f"CASE WHEN NOT is_other THEN {NOISE(2)} END")
    zoo.execute("UPDATE t SET size = 27 WHERE id = 1")
    assert set(findings(zoo, more=", exclude => '{is_other}'")) == {("1", "size")}


def test_a_model_admits_the_next_rows_of_columns_that_grow(zoo):
    make(zoo, 12000, seen="timestamp '2024-01-01' + id * interval '1 hour'",
         odometer=f"5000 + 40 * id + 10 * {NOISE(1)}", load=f"exp({NOISE(2)})")
    zoo.execute("CREATE VIEW earlier AS SELECT * FROM t WHERE id <= 6000")
    assert value(zoo, """SELECT count(*) FROM pdr_audit_fit('earlier', 'id') m, t,
                         pdr_audit_row(m, t) WHERE id > 6000""") == 0


def load(db, path, name):
    """A CSV file as a table with an id, its numbers as float8 and the rest as text."""
    with open(path) as file:
        names = file.readline().strip().replace('"', "").split(",")
        columns = ", ".join(f'"{column}" text' for column in names)
        db.execute(f"CREATE TABLE {name} ({columns})")
        with db.cursor().copy(f"COPY {name} FROM STDIN (FORMAT csv)") as copy:
            copy.write(file.read())
    numbers = [column for column in names
               if value(db, f"""SELECT bool_and("{column}" ~ '^[-+.0-9e]+$') FROM {name}""")]
    if numbers:
        db.execute(f"ALTER TABLE {name} " + ", ".join(
            f'ALTER "{column}" TYPE float8 USING "{column}"::float8' for column in numbers))
    if "id" not in names:
        db.execute(f"ALTER TABLE {name} ADD id serial")


def keys(db, query):
    return {key for key, in rows(db, f"SELECT id::text FROM {query}")}


def check_few_rows(db, found, table):
    assert len({key for key, _ in found}) <= value(db, f"SELECT count(*) / 100 FROM {table}")


def test_diamonds(db):
    load(db, data_folder("tables") / "diamonds.csv", "t")
    found = findings(db)
    wrong = {(key, column) for column in "xyz" for key in keys(db, f"t WHERE {column} = 0")}
    wrong |= {("24068", "y"), ("49190", "y"), *((key, "z") for key in ("14636", "20695", "21655"))}
    assert wrong <= set(found) and found["48411", "z"][:2] == ["unit", "3.18"]
    assert not keys(db, "t WHERE carat > 3.2 OR id IN (1, 53940)") & {key for key, _ in found}
    check_few_rows(db, found, "t")


def test_weather(db):
    load(db, data_folder("tables") / "weather.csv", "t")
    found = findings(db)
    assert next(iter(found)) == ("1010", "wind_speed")
    assert value(db, "SELECT count(suggestion) FROM pdr_audit('t', 'id', top => 50)") == 0
    assert not {"precip", "visib", "month", "day"} & {column for _, column in found}
    check_few_rows(db, found, "t")


def test_planes(db):
    load(db, data_folder("tables") / "planes.csv", "t")
    found = findings(db)
    small_maker = {(key, "manufacturer") for key in keys(db, "t WHERE manufacturer = 'CESSNA'")}
    assert small_maker and not small_maker & set(found)
    variant, = keys(db, "t WHERE manufacturer = 'CANADAIR LTD'")
    assert found[variant, "manufacturer"][:2] == ["spelling", "CANADAIR"]
    check_few_rows(db, found, "t")


def test_the_protein_data_bank(pdb):
    found = findings(pdb, "entries")
    wrong = {(key, "completeness") for key in keys(pdb, "entries WHERE completeness <= 1")}
    assert len(wrong) == 190
    wrong |= {("1DM5", "reported_b"),
              *((key, "rmerge") for key in ("5XA2", "3PH6", "4EJA", "4FLU")),
              *((key, column) for key in ("2AO8", "2AOK") for column in ("matthews", "solvent"))}
    assert wrong - set(found) == set()
    sound = keys(pdb, """entries WHERE id IN ('5LF5', '1VBP')
        OR resolution >= 10
           AND num_nonnulls(rfree, completeness, rmerge, matthews, computed_b) = 0""")
    assert "4BP7" in sound and not sound & {key for key, _ in found}
    assert not {(key, "weight") for key in keys(pdb, "entries WHERE weight > 1e6")} & set(found)
    check_few_rows(pdb, found, "entries")
