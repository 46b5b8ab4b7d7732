from numba.core import caching

from kephex_es.analysis.kernels import kernel


def test_kernels_run_where_numba_can_write_no_cache(monkeypatch):
    def refuse(locator):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    assert kernel(lambda number: number + 1)(1) == 2
