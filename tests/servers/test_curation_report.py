"""What a report lists, in which order and at what cost, on synthetic columns."""

import psycopg
import pytest
from support import row, rows, value

NORMAL = "sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())"


def make(db, n, law):
    """The table t(id, g, z, x). The law of x may use g and z, which are standard Normal."""
    db.execute(f"""CREATE TABLE t AS SELECT id, g, z, ({law})::float8 AS x
        FROM (SELECT id, {NORMAL} AS g, {NORMAL} AS z FROM generate_series(1, {n}) id) s""")


def report(columns, arguments="", rest=""):
    return f"SELECT {columns} FROM pdr_report('t', 'id', 'x'{arguments}) {rest}"


@pytest.mark.parametrize("percent", [1, 7, 30, 45])
@pytest.mark.parametrize("placeholder", [-999999, 9999])
def test_a_repeated_far_value_is_listed_first_at_any_share(db, percent, placeholder):
    make(db, 2000, f"CASE WHEN id % 100 < {percent} THEN {placeholder} ELSE round(18 + 9 * z) END")
    for level in 0.05, 0.001:
        assert row(db, report("count(*), max(priority), min(reason), count(suggestion)",
                              f", level => {level}", f"WHERE value = {placeholder}")) == (
            20 * percent, 20 * percent, "repeated far from the bulk, as a placeholder is", 0)


@pytest.mark.parametrize("wrong, law, side", [
    (-1, "exp(3 + z)", "below"), (1, "-exp(3 + z)", "above"),
    (0, "round((4 + 4 * random() * random())::numeric, 2)", "below")])
def test_a_sign_or_a_zero_that_does_not_belong_comes_first(db, wrong, law, side):
    make(db, 10000, f"CASE id WHEN 1 THEN {wrong} ELSE {law} END")
    assert row(db, report("key, reason", rest="LIMIT 1")) == ("1", f"far {side} the bulk")


@pytest.mark.parametrize("centre", [0, 60, 1015, -1e6])
def test_the_order_does_not_depend_on_where_zero_lies(db, centre):
    make(db, 4000, f"""CASE WHEN id = 1 THEN {centre} + 280 WHEN id <= 2000 THEN {centre} + 7 * z
                       ELSE 60 + 15 * z END""")
    assert value(db, report("key", ", 'id <= 2000'", "LIMIT 1")) == "1"


@pytest.mark.parametrize("law", [
    "id", "CASE WHEN id % 25 = 0 THEN 20 + id % 61 ELSE 0 END", "(1 - random()) ^ (-1 / 1.5)",
    "z", "100 + 5 * z", "exp(2 * z)", "round(exp(z))", "random()", "z + 50 * (id % 2)"])
@pytest.mark.parametrize("given", ["", ", given => 'g'"])
def test_a_clean_column_has_nothing_far_and_no_suggestion(db, law, given):
    make(db, 10000, law)
    db.execute("DELETE FROM t WHERE abs(z) > 4")  # one table in ten has a draw that is truly far
    assert row(db, report("count(*) FILTER (WHERE reason ~ 'far|cluster'), count(suggestion)",
                          given)) == (0, 0)


@pytest.mark.parametrize("size", [20, 400])
def test_a_group_too_small_for_the_level_shows_only_its_own_errors(db, size):
    make(db, 20001 + size, """CASE WHEN id <= 20000 THEN 400 + id % 500 WHEN id = 20001 THEN 540
                              ELSE 5 + id % 30 / 10.0 END""")
    notices = []
    db.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    assert rows(db, report("value, reason", ", 'id > 20000', 0.001", "WHERE grp = 'true'")) == [
        (540, "far above the bulk")]
    assert notices == [
        f"level 0.001 needs at least 500 values to compare with, so {size} could not be judged"]


@pytest.mark.parametrize("swapped", [1, 2, 4])
def test_a_given_does_not_hide_rows_that_are_wrong_in_both_columns(db, swapped):
    make(db, 5000, "0")
    db.execute("UPDATE t SET g = round((50 + 8 * g)::numeric, 1)")
    db.execute("""UPDATE t SET x = round((123 / (100 - g))::numeric, 2),
                               g = g / CASE WHEN id BETWEEN 11 AND 30 THEN 100 ELSE 1 END""")
    db.execute("UPDATE t SET x = 7 + id % 7 WHERE id BETWEEN 101 AND 110")
    db.execute(f"UPDATE t SET x = 56.4, g = 2.8 WHERE id <= {swapped}")
    assert value(db, report("count(*)", ", given => 'g'",
                            "WHERE value = 56.4 AND reason ~ 'far'")) == swapped


def test_a_given_excuses_far_values_that_it_explains(db):
    make(db, 5000, "CASE WHEN id <= 50 THEN 1000 + 20 * z ELSE 10 + z END")
    db.execute("UPDATE t SET g = CASE WHEN id BETWEEN 2 AND 50 THEN 9 ELSE id % 8 END")
    far = "WHERE reason ~ 'far'"
    assert value(db, report("count(*)", rest=far)) == 50
    assert rows(db, report("key", ", given => 'g'", far)) == [("1",)]


HOURLY = "(1000 + 20 * abs(id % 24 - 12) + id % 37) * CASE id WHEN 500 THEN 10 ELSE 1 END"


@pytest.mark.parametrize("option", ["period_y", "period"])
def test_a_count_is_judged_given_its_hour(db, option):
    make(db, 1440, HOURLY)
    assert rows(db, report("priority, key, suggestion",
                           f", given => 'id % 24', options => pdr_options({option} => 24)",
                           "WHERE reason ~ 'far'")) == [(1, "500", 1179)]


def test_period_y_wraps_the_given_and_not_the_value(db):
    make(db, 1440, HOURLY)
    arguments = ", given => '{}', options => 'period_y=24'"
    columns = "key, rank, mpr95::text, side"
    by_hour = rows(db, report(columns, arguments.format("id % 24")))
    assert by_hour == rows(db, report(columns, arguments.format("id")))
    assert by_hour[0][3] == "high"


def test_an_angle_is_far_round_the_circle(db):
    make(db, 1000, "CASE id WHEN 1 THEN 10 ELSE 180 + 3 * z - 360 * (id % 3) END")
    assert rows(db, report("key, reason", ", options => 'period=360'", "WHERE reason ~ 'far'")) == [
        ("1", "far outside the bulk")]


@pytest.mark.parametrize("wrong, meant", [
    (544, 54.4), (7250, 72.5), (72500, 72.5), (0.0725, 72.5), (-72, 72)])
def test_a_slip_of_any_power_of_ten_gets_its_suggestion(db, wrong, meant):
    make(db, 1000, f"CASE id WHEN 1 THEN {wrong} ELSE 50 + id % 60 END")
    assert rows(db, report("priority, suggestion", rest="WHERE suggestion IS NOT NULL")) == [
        (1, meant)]


@pytest.mark.parametrize("placeholder", ["9.969209968386869e36", "9.96921e36", "2147483647", "0.1"])
def test_a_placeholder_of_a_real_column_matches_however_it_is_written(db, placeholder):
    make(db, 500, f"CASE WHEN id % 5 = 0 THEN {placeholder} ELSE id % 30 END")
    db.execute("ALTER TABLE t ALTER x TYPE real")
    missing = f", missing => '{{{placeholder}}}'"
    assert value(db, report("count(*)", missing, "WHERE reason = 'a declared placeholder'")) == 100
    db.execute(f"SELECT pdr_watch('w', 't', 'id', 'x'{missing})")
    db.execute("CALL pdr_refresh('w')")
    assert "declared" in value(db, f"SELECT message FROM pdr_check('w', {placeholder}::real)")
    db.execute("SELECT pdr_guard('w', 'reject')")
    with pytest.raises(psycopg.errors.CheckViolation, match="declared"):
        db.execute(f"INSERT INTO t VALUES (0, 0, 0, {placeholder})")


def test_a_placeholder_is_not_rounded_for_a_wider_column(db):
    make(db, 500, "CASE id WHEN 1 THEN 2147483647 WHEN 2 THEN 2147483600 ELSE id % 30 END")
    assert rows(db, report("key", ", missing => '{2147483647}'",
                           "WHERE reason ~ 'declared'")) == [("1",)]


@pytest.mark.parametrize("usual, wrong, meant", [
    ("(50 + id % 60)::money", "'7250'", "72.5"),
    ("date '2020-01-01' + id", "'1921-03-04'", "extract(epoch FROM date '2021-03-04')"),
    ("timestamp '2020-01-01' + id * interval '7 hours'", "'2120-03-04 05:06'",
     "extract(epoch FROM timestamp '2020-03-04 05:06')"),
    ("timestamptz '2020-01-01 00:00Z' + id * interval '7 hours'", "'1920-03-04 05:06Z'",
     "extract(epoch FROM timestamptz '2020-03-04 05:06Z')"),
    ("time '09:00' + id * interval '1 second'", "'23:00'", "NULL"),
    ("(50 + id % 60) * interval '1 minute'", "'720 minutes'", "72 * 60")])
def test_money_dates_and_times_are_read_as_numbers(db, usual, wrong, meant):
    db.execute(f"""CREATE TABLE t AS SELECT id, CASE id WHEN 1 THEN {wrong} ELSE {usual} END AS x
                   FROM generate_series(1, 1000) id""")
    number = "x::numeric" if "money" in usual else "extract(epoch FROM x)"
    assert rows(db, report(f"key, value = {number}, suggestion IS NOT DISTINCT FROM {meant}",
                           rest="JOIN t ON key = id::text WHERE reason ~ 'far'")) == [
        ("1", True, True)]
    assert value(db, "SELECT count(*) FROM pdr_report('t', 'id', 'id % 97', given => 'x')") > 0


@pytest.mark.parametrize("column, cast", [("id > 2", "x::int"), ("id::text", "x::numeric")])
def test_the_hint_for_another_type_works(db, column, cast):
    db.execute(f"CREATE TABLE t AS SELECT id, {column} AS x FROM generate_series(1, 100) id")
    with pytest.raises(psycopg.errors.DatatypeMismatch, match=f"as in {cast},"):
        db.execute(report("*"))
    assert rows(db, f"SELECT FROM pdr_report('t', 'id', '{cast}')")


SCATTERED = "CASE WHEN random() < 0.8 THEN 1 + random() ELSE 60000 * random() END"


def test_a_scattered_range_keeps_only_its_widest_gaps(db):
    make(db, 20000, SCATTERED)
    assert row(db, f"""
        WITH whole AS (SELECT mpr_interval(x, 0.95) AS mpr FROM t),
             gaps AS (SELECT gap FROM whole, unnest(multirange(range_merge(mpr)) - mpr) gap),
             widest AS (SELECT * FROM gaps ORDER BY upper(gap) - lower(gap) DESC LIMIT 7)
        SELECT (SELECT count(*) > 1000 FROM gaps), bool_and(
          mpr95 = (SELECT multirange(range_merge(mpr)) - (SELECT range_agg(gap) FROM widest)
                   FROM whole))
        FROM ({report("mpr95")}) r""") == (True, True)


@pytest.mark.parametrize("given", ["", ", given => 'g'"])
def test_scattered_values_take_little_time_and_space(db, given):
    make(db, 200000, SCATTERED)
    db.execute("SET work_mem = '64kB'; SET temp_file_limit = '20MB'; SET statement_timeout = '10s'")
    count, pieces = row(db, report("count(*), max((SELECT count(*) FROM unnest(mpr95)))", given))
    assert count >= 9900 and pieces == 8
