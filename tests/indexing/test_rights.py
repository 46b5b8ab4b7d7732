"""Everything works for an account that has a few rights on its own indices, and none on the cluster."""

import pytest

from kephex_es import EngineError, Index, KephexError
from kephex_es.engine import path
from support.indices import ARTICLES, fates, stored


def test_index_level_rights_suffice(secured_engine):
    account = secured_engine.account("rights*", ("read", "write", "manage"))
    with Index("rights", address=account) as index:
        assert fates(index.add(ARTICLES[:10])) == (10, 0, 0, 0)
        assert fates(index.add(ARTICLES[5:15])) == (5, 5, 0, 0)
        assert index.delete(ARTICLES[14]["id"]).deleted == 1
        assert index.rebuild().indexed == index.status().documents == 14

        reader = Index("rights", address=secured_engine.account("rights", ("read", "view_index_metadata")))
        assert reader.facets().total == 14
        assert reader.related(ARTICLES[0]["id"])
        with pytest.raises(EngineError, match="Grant the privilege"):
            reader.add(ARTICLES[20])
        index.drop()

    with Index("rights-own", address=account) as own:
        own.connection.request("PUT", path(own.name, "_doc", "1"), ARTICLES[0])
        assert own.enrich().indexed == own.facets().total == 1


@pytest.mark.parametrize("command", ["enrich", "rebuild"])
def test_an_account_that_sees_part_of_the_index_writes_nothing_back(secured_engine, command):
    name, record = f"partial-{command}", ARTICLES[0] | {"salary": 1}
    with Index(name, address=secured_engine.admin) as index:
        if command == "enrich":
            index.connection.request("PUT", path(name, "_doc", record["id"]), record, {"refresh": True})
        else:
            index.add(record)
        account = secured_engine.account(f"{name}*", field_security={"grant": ["*"], "except": ["salary"]})
        with Index(name, address=account) as partial, pytest.raises(KephexError, match="sees only part"):
            getattr(partial, command)()
        assert stored(index.connection, name)[record["id"]]["salary"] == 1
