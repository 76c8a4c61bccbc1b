"""Fixtures for tests that run inside scripts/with-postgres."""

import itertools
import subprocess

import pytest
from support import ROOT, connect, data_folder, server

numbers = itertools.count()


@pytest.fixture
def db():
    """A connection to a new database with pdr in it."""
    name = f"test_{next(numbers)}"
    with connect() as admin:
        admin.execute(f"CREATE DATABASE {name}")
        with connect(dbname=name) as connection:
            connection.execute("CREATE EXTENSION pdr")
            yield connection
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def zoo(db):
    """As db, with the laws of tests/zoo.sql."""
    db.execute((ROOT / "tests/zoo.sql").read_text())
    return db


@pytest.fixture(scope="session")
def pdb_database():
    folder = data_folder("pdb2018")
    with connect() as admin:
        admin.execute("CREATE DATABASE pdb")
    subprocess.run([ROOT / "examples/load-pdb", folder, "pdb"], check=True)
    return "pdb"


@pytest.fixture
def pdb(pdb_database):
    """The tables of examples/load-pdb, in a transaction that is rolled back."""
    with connect(dbname=pdb_database) as connection, connection.transaction(force_rollback=True):
        yield connection


@pytest.fixture
def start_server():
    """Starts another server, with pdr and the given settings, and returns its name."""
    names = []

    def start(*settings):
        names.append(f"server_{next(numbers)}")
        server("start", names[-1], *settings)
        with connect(names[-1]) as connection:
            connection.execute("CREATE EXTENSION pdr")
        return names[-1]

    yield start
    for name in names:
        server("stop", name, "immediate")
