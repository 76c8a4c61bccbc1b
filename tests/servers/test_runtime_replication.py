"""pdr's types in logical replication."""

from support import SANDBOX, connect, rows, wait_until


def test_rows_are_found_by_their_models_with_replica_identity_full(start_server):
    source = start_server("wal_level=logical")
    query = "SELECT k, options::text, model::text, model2d::text FROM norms ORDER BY k"
    with connect(source) as publisher, connect(start_server()) as subscriber:
        for db in publisher, subscriber:
            db.execute("""
                CREATE TABLE norms (k int, options pdr_options,
                                    model pdr_model, model2d pdr_model2d);
                ALTER TABLE norms REPLICA IDENTITY FULL""")
        publisher.execute("CREATE PUBLICATION p FOR TABLE norms")
        subscriber.execute(f"""CREATE SUBSCRIPTION s
                               CONNECTION 'host={SANDBOX / source} user=postgres'
                               PUBLICATION p WITH (copy_data = false)""")
        publisher.execute("""
            INSERT INTO norms SELECT k, pdr_options(adjust => k), pdr_fit(random()),
                                     pdr_fit(point(random(), i))
            FROM generate_series(1, 4) k, generate_series(1, (10 ^ k)::int) i GROUP BY k;
            UPDATE norms SET k = -k WHERE k IN (1, 4);
            DELETE FROM norms WHERE k = 3""")
        wanted = rows(publisher, query)
        assert [k for k, *_ in wanted] == [-4, -1, 2]
        wait_until(lambda: rows(subscriber, query) == wanted)
