"""PostgreSQL as hosts really set it up."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from maze_shared.errors import BadInput, CommandError
from maze_shared.store.postgres import Postgres
from maze_shared.store.store import Store


def test_no_statement_is_prepared_so_that_a_pooler_can_share_connections(postgres):
    with Store(postgres.new_database()).database.writing() as db:
        for _ in range(10):
            db.execute("SELECT ?", (1,))
        assert db.execute("SELECT name FROM pg_prepared_statements").fetchall() == []


def test_a_default_of_repeatable_read_loses_no_race(postgres, replay):
    url = postgres.new_database()
    with psycopg.connect(url, autocommit=True) as db:
        setting = "default_transaction_isolation = 'repeatable read'"
        db.execute(f"ALTER DATABASE {db.info.dbname} SET {setting}")
    store = Store(url, patience=60)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: store.save(f"race{n}", "main", {}, replay), range(12)))
    assert sum(map(len, store.races())) == 12


def test_a_database_that_cannot_hold_every_name_is_refused(postgres, replay):
    url = postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0")
    with pytest.raises(BadInput, match=r"is in LATIN1.*pg_dump"):
        Store(url).save("race", "main", {}, replay)


@pytest.mark.parametrize("password", ["hush/hush", "hush@hush", "hush%2Fhush", "hush%zz/@?#hush"])
def test_a_password_with_any_signs_in_it_works_and_is_in_no_message(postgres, password):
    url = postgres.new_database().replace("sesame", password)
    assert list(Store(url).races()) == []
    with pytest.raises(CommandError) as failure:
        list(Store(re.sub(r":\d+/", ":1/", url)).races())
    assert "hush" not in str(failure.value) + Postgres(url, 1).name


def test_pg_dump_keeps_a_stores_id(postgres):
    old, new = postgres.new_database(), postgres.new_database()
    id = Store(old).id()
    programs = (postgres._programs / "initdb").resolve().parent
    dump = subprocess.check_output([programs / "pg_dump", "--format=custom", old])
    subprocess.run([programs / "pg_restore", "--dbname", new], input=dump, check=True)
    assert Store(new).id() == id
