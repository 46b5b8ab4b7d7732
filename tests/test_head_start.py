import subprocess
import sys

import numba
import psutil

from kephex_es import head_start
from kephex_es.analysis import analyse
from kephex_es.documents import Document
from kephex_es.settings import Settings


def test_the_blank_batch_has_the_types_of_a_real_one():
    def types(batch):
        return {name: numba.typeof(value) for name, value in vars(batch).items()}

    assert types(head_start.blank()) == types(analyse([Document("a", "Wind farms", "They stand at sea.")], Settings()))


def test_it_comes_to_the_kernels_of_ranking_and_profiles():
    program = """
from kephex_es import head_start
from kephex_es.profiles.profiler import _write
from kephex_es.ranking.blend import _score
head_start.main()
print(len(_score.signatures), len(_write.signatures))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["1", "1"]


def test_a_first_run_starts_one_other_process_which_ends_with_it(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    program = """
import os, numpy, psutil
from kephex_es.analysis.kernels import look_up, table_of
from kephex_es.cli.process import tune
tune()
os.process_cpu_count = lambda: 2
look_up(*table_of(numpy.ones(1, "u8")), numpy.ones(1, "u8"))
print(*(child.pid for child in psutil.Process().children() if "kephex_es.head_start" in child.cmdline()))
"""
    [other] = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not psutil.pid_exists(int(other))
