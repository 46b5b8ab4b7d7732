import subprocess
import sys

from numba.core import caching

from kephex_es.analysis.kernels import kernel


def test_kernels_run_where_numba_can_write_no_cache(monkeypatch):
    def refuse(locator):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    assert kernel(lambda number: number + 1)(1) == 2


def test_a_cached_kernel_runs_without_the_compiler_and_another_still_compiles(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    (tmp_path / "program.py").write_text("""
import sys
import numpy as np
from kephex_es.analysis.kernels import kernel

@kernel
def ones(count):
    return np.ones(count).sum()

@kernel
def zeros(count):
    return np.zeros(count).sum()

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
