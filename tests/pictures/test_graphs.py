"""What the pictures are drawn from."""

import networkx as nx
import pytest

from kephex_es.analysis import analyse
from kephex_es.cli.demo import SAMPLE
from kephex_es.corpus import Corpus, count
from kephex_es.errors import NotFoundError
from kephex_es.pictures import word_network, word_tree
from kephex_es.settings import Settings
from kephex_es.sources import read


def documents(*texts):
    return list(read([{"id": str(number), "text": text} for number, text in enumerate(texts)]))


def about(*phrases):
    return " ".join(f"We need the {phrase}." for phrase in phrases)


def described(tree):
    return {(own["position"], own["label"]): (own["mu"], own["kept"]) for own in tree.nodes.values()}


def test_a_small_network_worked_out_by_hand():
    network = word_network(documents(about("wind turbines", "wind farm"), about("Wind turbines", "moon")))
    assert dict(network.nodes(data="label")) == {"wind": "wind", "turbine": "turbines", "farm": "farm"}
    assert network.edges["wind", "turbine"] == {"count": 2, "weight": pytest.approx(2 / (3 + 2))}
    assert network.edges["wind", "farm"] == {"count": 1, "weight": pytest.approx(1 / (3 + 1))}
    assert (network.nodes["wind"]["occurrences"], network.nodes["wind"]["documents"], network.size()) == (3, 2, 2)


def test_the_network_has_the_corpus_ranks_and_the_tree_is_its_heaviest():
    articles = list(read(SAMPLE))
    network, tree = word_network(articles, size=300), word_network(articles, size=300, spanning_tree=True)
    corpus = Corpus(count(analyse(articles, Settings())), Settings())
    shares = corpus.ranks[corpus.node_rows] / len(corpus.node_rows)
    ranks = dict(zip(corpus.names(corpus.node_rows), shares, strict=True))
    assert dict(network.nodes(data="pagerank")) == pytest.approx({word: ranks[word] for word in network})
    assert next(iter(network)) == max(ranks, key=ranks.get)
    assert list(tree) == list(network)
    assert 290 < len(tree) <= 300
    assert nx.is_forest(tree)
    assert not nx.is_forest(network)
    assert tree.size("weight") == pytest.approx(nx.maximum_spanning_tree(network).size("weight"))


def test_a_kephex_tree_worked_out_by_hand():
    text = about("grid service discovery", "web service", "grid service", "grid service discovery tool", "grid service")
    tree = word_tree(documents(text), "Services")
    assert described(tree) == {
        (0, "service"): (5, True),
        (-1, "grid"): (3, True),
        (-1, "web"): (-2, False),
        (1, "discovery"): (-1, False),
        (2, "tool"): (0, False),
    }
    assert nx.is_arborescence(tree)
    assert described(word_tree(documents(text), "service", Settings(lsaf=2, mamu=3))) == {
        (0, "service"): (2, False),
        (-1, "grid"): (2, False),
    }


def test_a_word_under_a_pruned_parent_is_pruned():
    tree = word_tree(documents(about("grid service", "service", "service", "service", "power grid service")), "service")
    assert described(tree) == {(0, "service"): (5, True), (-1, "grid"): (-1, False), (-2, "power"): (1, False)}


def test_the_document_is_the_main_one_in_which_the_word_has_a_tree():
    texts = about("farm"), about("wind farm", "fish farm", "solar farm"), about("wind farm", "wind farm")
    assert word_tree(documents(*texts), "farm").graph["document"] == "1"
    assert word_tree(documents(*texts), "farm", Settings(lsaf=2)).graph["document"] == "2"


def test_an_adjective_has_no_tree_though_it_is_in_one():
    with pytest.raises(NotFoundError, match="noun in no candidate"):
        word_tree(documents(about("large farm")), "large")
