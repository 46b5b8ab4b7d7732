import signal
import subprocess
import sys
import time
from contextlib import suppress

import numba
import psutil
import pytest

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


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_first_run_stops_compiling_on_both_cores_when_it_is_ended(tmp_path, monkeypatch, ending):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("PYTHON_CPU_COUNT", "2")
    (tmp_path / "a.txt").write_text("Wind farms stand at sea.")
    with psutil.Popen(
        [sys.executable, "-m", "kephex_es", "extract", tmp_path / "a.txt"], stderr=subprocess.PIPE
    ) as run:
        while not run.children():
            assert run.poll() is None
            time.sleep(0.05)
        [other] = run.children()
        run.send_signal(ending)
        assert b"Traceback" not in run.communicate()[1]
    with suppress(psutil.NoSuchProcess):
        while other.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.05)
    assert not list(tmp_path.rglob("blend*.nbc"))
    assert not list(tmp_path.rglob("tagger*.nbc"))
