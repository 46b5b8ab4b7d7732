"""Starting, finding and stopping the local engine."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import platformdirs
import psutil

from kephex_es.engine.address import Address
from kephex_es.engine.connection import Connection
from kephex_es.engine.local import account
from kephex_es.engine.refusals import RefusedError
from kephex_es.engine.wire import OwnWire
from kephex_es.errors import EngineError, UsageError
from kephex_es.pipeline.reporting import Notify, silence

if TYPE_CHECKING:
    from kephex_es.engine.local.software import Software

START_SECONDS = 300
STOP_SECONDS = 60

_LOOKS = 50
_SETTINGS = {
    "cluster.name": "kephex",
    "node.name": "kephex",
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    "transport.port": 0,
    # The defaults are percentages, which stop writes on a laptop that still has tens of gigabytes free.
    "cluster.routing.allocation.disk.watermark.low": "1gb",
    "cluster.routing.allocation.disk.watermark.high": "500mb",
    "cluster.routing.allocation.disk.watermark.flood_stage": "200mb",
}


class _Record(NamedTuple):
    """The last start, as noted on disk."""

    pid: int = 0
    port: int = 0
    ready: int = 0

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


class LocalEngine:
    """The engine that lives in `home`. It outlives the process that starts it."""

    def __init__(self, home: Path | None = None, software: "Software | None" = None) -> None:
        default = account.ROOT_HOME if account.is_root() else platformdirs.user_data_path("kephex")
        self.home = Path(home or os.environ.get("KEPHEX_HOME") or default).expanduser().resolve()
        self.log = self.home / "engine.log"
        self._software = software
        self._node = self.home / "node"
        self._data_setting = f"-Epath.data={self._node / 'data'}"
        self._record_file = self.home / "engine.pid"

    @property
    def url(self) -> str | None:
        """Where it answers, or None if it is stopped or still starting."""
        record = self._read_record()
        return record.url if record.ready and self.process else None

    @property
    def process(self) -> psutil.Process | None:
        """The engine's process, and never another that has since been given its id."""
        with suppress(psutil.Error):
            process = psutil.Process(self._read_record().pid)
            for _ in range(_LOOKS):
                if command := process.cmdline():
                    return process if self._data_setting in command else None
                time.sleep(0.01)  # it has none for a moment, as the start script turns into Java
        return None

    def start(self, notify: Notify = silence) -> str:
        """Install and start it as far as needed, and return its URL once it takes requests."""
        if url := self.url:
            return url
        with self._exclusively(notify):
            if url := self.url:
                return url
            if not self.process:
                self._launch(notify)
            record = self._read_record()
            self._wait_until_ready(record.url)
            self._write_record(record._replace(ready=1))
            return record.url

    def stop(self) -> bool:
        """Shut it down, keeping its data, and tell whether it was running."""
        if not self.process:
            return False
        with self._exclusively(silence), suppress(psutil.NoSuchProcess):
            self._write_record(self._read_record()._replace(ready=0))
            if process := self.process:
                process.terminate()
                deadline = time.monotonic() + STOP_SECONDS
                while process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1):
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.1)
        return True

    @contextmanager
    def _exclusively(self, notify: Notify) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            self.home.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.home / "engine.lock")
            try:
                lock.acquire(blocking=False)
            except Timeout:
                notify("Waiting for another command that is starting or stopping the local engine.")
                lock.acquire()
            try:
                yield
            finally:
                lock.release()
        except OSError as error:
            raise EngineError(f"Cannot run the local engine in {self.home}: {error}. Set KEPHEX_HOME.") from error

    def _launch(self, notify: Notify) -> None:
        from kephex_es.engine.local.software import ELSEWHERE, VERSION, Software

        if os.name != "posix":
            raise EngineError(f"The local engine runs on Linux and macOS only. Here, {ELSEWHERE}.")
        heap = os.environ.get("KEPHEX_ENGINE_HEAP") or "1g"
        if not re.fullmatch(r"[1-9]\d*[mMgG]", heap):
            raise UsageError(f"KEPHEX_ENGINE_HEAP must be a size such as 512m or 4g, not {heap!r}.")
        account.let_in(self.home)
        software = self._software or Software(self.home / f"opensearch-{VERSION}")
        software.install(notify)
        if not self._node.exists():
            self._create_node(software)
        notify(f"Starting the local engine in {self.home}. It runs until `kephex engine stop`.")
        port = _free_port(preferred=self._read_record().port)
        settings = _SETTINGS | {"http.port": port, "path.logs": self._node / "logs"}
        arguments = [self._data_setting, *(f"-E{name}={value}" for name, value in settings.items())]
        environment = {
            "PATH": os.environ.get("PATH", os.defpath),
            "LC_ALL": "C.UTF-8",
            "OPENSEARCH_JAVA_HOME": str(software.java_home),
            "OPENSEARCH_PATH_CONF": str(self._node / "config"),
            "OPENSEARCH_JAVA_OPTS": f"-Xms{heap} -Xmx{heap}",
        }
        self.log.touch(mode=0o600)
        with self.log.open("wb") as log, warnings.catch_warnings(action="ignore", category=ResourceWarning):
            pid = subprocess.Popen(
                [software.opensearch_home / "bin" / "opensearch", *arguments],
                env=environment,
                cwd=software.opensearch_home,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **account.as_engine_user(),
            ).pid
        self._write_record(_Record(pid, port))

    def _create_node(self, software: "Software") -> None:
        """A private folder for data, logs and a copy of the configuration that writes nowhere else."""
        node = Path(tempfile.mkdtemp(dir=self.home))
        options = shutil.copytree(software.opensearch_home / "config", node / "config") / "jvm.options"
        options.write_text(re.sub(r"(?m)^.*(logs/|HeapDump).*$", "", options.read_text()))
        account.hand_over(node)
        node.rename(self._node)

    def _wait_until_ready(self, url: str) -> None:
        connection = Connection(OwnWire(Address(url)))
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.25)
            if not self.process:
                raise EngineError(f"The local engine stopped while starting: {self._last_words()}. See {self.log}.")
            try:
                connection.attempt("GET", "/_cluster/health", params={"wait_for_status": "yellow", "timeout": "60s"})
            except EngineError as error:
                # 408: it runs, but an index is damaged. That must not lock the user out of the others.
                if not (isinstance(error, RefusedError) and error.status == 408):
                    continue
            return connection.close()
        raise EngineError(f"The local engine has not started after {START_SECONDS} s. See {self.log}.")

    def _last_words(self) -> str:
        log = self.log.read_text(errors="replace")
        complaints = re.findall(r"(?m)^\S.*(?:Exception|Error|ERROR|initial heap|maximum heap|[Nn]o space).*$", log)
        return complaints[-1][:300] if complaints else "it gave no reason, so it may have run out of memory"

    def _read_record(self) -> _Record:
        try:
            return _Record(*map(int, self._record_file.read_text().split()))
        except OSError, ValueError:
            return _Record()

    def _write_record(self, record: _Record) -> None:
        draft = self._record_file.with_suffix(".new")
        draft.write_text("".join(f"{value}\n" for value in record))
        draft.replace(self._record_file)


def _free_port(preferred: int) -> int:
    """The port of the last start if it is free, so that a noted URL stays good."""
    try:
        with socket.create_server(("127.0.0.1", preferred)) as probe:
            return probe.getsockname()[1]
    except OSError:
        if not preferred:
            raise
        return _free_port(0)
