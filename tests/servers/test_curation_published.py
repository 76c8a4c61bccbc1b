"""Reports on the PDB data of Shao et al. 2018, read as a curator would."""

import pytest
from support import row, rows, value


def priorities(pdb, expression):
    return dict(rows(pdb, "SELECT key, priority FROM pdr_report('entries', 'id', %s)", expression))


@pytest.mark.parametrize("expression, ids, top", [
    ("rmerge", ["5XA2", "3PH6", "4EJA", "4FLU"], 10),
    ("solvent", ["2YBY", "1B6T"], 100),
    ("ln(reported_b / computed_b)", ["4E09"], 120),
])
def test_known_errors_come_early(pdb, expression, ids, top):
    found = priorities(pdb, expression)
    assert max(found[id] for id in ids) <= top


def test_4e09_is_ordinary_in_each_column_alone(pdb):
    assert "4E09" not in priorities(pdb, "reported_b").keys() & priorities(pdb, "computed_b").keys()


@pytest.mark.parametrize("level", [0.3, 0.05, 0.01, 1e-4, 1e-9])
def test_completeness_given_as_a_fraction_is_listed_at_any_level(pdb, level):
    assert row(pdb, """
        SELECT count(*),
               count(*) FILTER (WHERE reason LIKE 'in a small cluster%%far from the bulk'),
               max(priority), max(suggestion) FILTER (WHERE value = 0.994)
        FROM pdr_report('entries', 'id', 'completeness', level => %s) WHERE value <= 1""",
               level) == (190, 190, 190, 99.4)


@pytest.mark.parametrize("group", ["round(resolution::numeric, 1)", "left(id, 2)", "right(id, 1)"])
def test_it_is_listed_in_groups_too(pdb, group):
    assert value(pdb, "SELECT count(*) FROM pdr_report('entries', 'id', 'completeness', %s, 0.01) "
                      "WHERE value <= 1", group) == 190


def test_the_papers_multiplicity_gets_its_suggestion(pdb):
    pdb.execute("INSERT INTO entries (id, multiplicity) VALUES ('new', 0.035)")
    assert row(pdb, """SELECT key, suggestion FROM pdr_report('entries', 'id', 'multiplicity',
        options => pdr_options(lower_limit => 1)) WHERE priority = 1""") == ("new", 3.5)


def test_suggested_solvent_contents_agree_with_the_matthews_coefficient(pdb):
    count, plausible = row(pdb, """
        SELECT count(*), avg((abs(suggestion - 100 * (1 - 1.23 / matthews)) <= 10)::int)
        FROM pdr_report('entries', 'id', 'solvent') JOIN entries ON id = key
        WHERE suggestion IS NOT NULL""")
    assert count >= 80 and plausible >= 0.9


def test_few_values_of_any_item_are_far_enough_to_reject(pdb):
    assert value(pdb, """
        SELECT max((SELECT count(*) FROM pdr_report('entries', 'id', column_name)
                    WHERE reason LIKE '%far %')::float8 / n)
        FROM pdr_profile('entries') WHERE min IS NOT NULL""") < 0.006


def test_given_the_resolution_5ixo_is_listed_with_the_range_at_its_own(pdb):
    assert "5IXO" not in priorities(pdb, "protein_b")
    assert value(pdb, """
        SELECT mpr95 = (SELECT mpr_interval_given(pdr_fit(point(protein_b, resolution)), 1.74, 0.95)
                        FROM entries)
        FROM pdr_report('entries', 'id', 'protein_b', level => 0.01, given => 'resolution')
        WHERE key = '5IXO'""")
