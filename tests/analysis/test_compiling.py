import subprocess
import sys

from numba.core import caching, event

from kephex_es.analysis import compiling
from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import capacity


def test_kernels_run_where_numba_can_write_no_cache(monkeypatch, caplog):
    def refuse(locator):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    with event.install_listener("numba:compile", compiling._FirstCompile()):
        assert kernel(capacity.py_func)(9) == 32
    assert "Every run must, until NUMBA_CACHE_DIR" in caplog.text


def test_two_processes_that_save_a_kernel_at_once_do_not_swap_its_versions(tmp_path, monkeypatch):
    def double(number):
        return number * 2

    monkeypatch.setattr(caching.config, "CACHE_DIR", str(tmp_path))
    kernel(double)(1)
    [index] = tmp_path.rglob("*.nbi")
    of_the_first = index.read_bytes()
    index.unlink()  # the second had not seen it
    kernel(double)(1.5)
    index.write_bytes(of_the_first)  # and the first wrote last
    again = kernel(double)
    assert repr(again(3)) == "6"
    assert again.stats.cache_hits.total() == 1


def test_a_cached_kernel_runs_without_the_compiler_and_another_still_compiles(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    (tmp_path / "program.py").write_text("""
import sys
import numpy as np
from kephex_es.analysis.compiling import kernel

@kernel
def ones(count):
    return np.ones(count)[0] * count

@kernel
def zeros(count):
    return np.zeros(count)[0]

for name in sys.argv[1:]:
    print(globals()[name](3), "numba.np.polynomial.polynomial_core" in sys.modules)
""")

    def run(*names):
        return subprocess.check_output([sys.executable, tmp_path / "program.py", *names], text=True).splitlines()

    assert run("ones") == ["3.0 True"]
    assert run("ones", "zeros") == ["3.0 False", "0.0 True"]
    for suffix in ("nbc", "nbi"):  # as after a power cut
        [stored] = tmp_path.rglob(f"program.ones*.{suffix}")
        stored.write_bytes(b"")
        assert run("ones") == ["3.0 True"]
        assert run("ones") == ["3.0 False"]
