"""How loops are compiled, and kept for later runs. This and `lanes` rely on numba's internals."""

import atexit
import logging
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pickle import UnpicklingError
from threading import current_thread, main_thread
from typing import Any, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime import rtsys
from xxhash import xxh3_64_intdigest

from kephex_es.errors import interrupted

_compile: Any = partial(numba.njit, error_model="numpy", fastmath={"contract"}, no_cfunc_wrapper=True)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on first use, keep the result on disk, and run it without the GIL."""
    compiled = _compile(nogil=True)(function)
    with suppress(RuntimeError):  # numba may write neither beside the package nor at home, as in many containers
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def step[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a part of a kernel that makes no array, and so can skip reference counting. Only kernels call it."""
    return cast(Function, _compile(no_cpython_wrapper=True, _nrt=False, forceinline=True)(function))


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba's own first loads the whole compiler, and SciPy if it is there. Compiled code needs neither."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            try:
                return self._load_overload(sig, target_context)
            except EOFError, UnpicklingError:  # a file was cut short, so compile again
                self.flush()
        return None

    def save_overload(self, sig: Any, compiled: Any) -> None:
        """numba's own takes the first free name, so two processes could each leave the other the wrong code."""
        files, key = self._cache_file, self._index_key(sig, compiled.codegen)
        name = files._data_name(xxh3_64_intdigest(repr(key).encode()))
        if self._impl.check_cachable(compiled):
            with suppress(OSError):  # as on a full disk: this run has the code all the same
                files._save_data(name, self._impl.reduce(compiled))
                files._save_index(files._load_index() | {key: name})


class _FirstCompile(event.Listener):
    """Explains the pause of the first run, and shortens it."""

    has_begun = False

    def on_start(self, started: event.Event) -> None:
        if interrupted.is_set() and current_thread() is not main_thread():
            raise KeyboardInterrupt  # or the command would wait for this worker to compile all the rest
        compiled = started.data["dispatcher"]
        if self.has_begun or not compiled.py_func.__module__.startswith("kephex_es"):
            return
        self.has_begun = True
        say = partial(logging.getLogger("kephex_es").warning, "Compiling what this needs, for this machine. %s")
        if isinstance(compiled._cache, NullCache):
            say("Every run must, until NUMBA_CACHE_DIR names a folder that it may write to.")
            return
        say("Later runs reuse it.")
        if os.environ.pop("KEPHEX_HEAD_START", None) == "1" and (os.process_cpu_count() or 1) > 1:
            _start_on_later_steps()

    def on_end(self, ended: event.Event) -> None:
        pass


def _start_on_later_steps() -> None:
    """numba compiles on one core. What this other process does not finish is compiled when it is needed."""
    command = [sys.executable, "-P", "-m", "kephex_es.head_start"]
    with suppress(OSError):
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        atexit.register(process.communicate)
        atexit.register(process.kill)


event.register("numba:compile", _FirstCompile())
