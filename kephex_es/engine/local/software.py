"""OpenSearch and its Java on disk."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from kephex_es.errors import EngineError
from kephex_es.pipeline.reporting import Notify

VERSION = "3.5"
ELSEWHERE = "start an engine with the project's docker-compose.yml and pass --url"


@dataclass(frozen=True)
class Software:
    folder: Path
    version: str = VERSION
    java_version: str = "25"
    """Pinned, because the package accepts later Javas that OpenSearch does not start on."""

    @property
    def java_home(self) -> Path:
        return self.folder / "lib" / "jvm"

    @property
    def opensearch_home(self) -> Path:
        return self.folder / "libexec" / "opensearch"

    def install(self, notify: Notify) -> None:
        """Download it, unless that has been done. An interrupted download starts afresh."""
        plugins = self.opensearch_home / "plugins"  # OpenSearch needs it, and making it last marks a whole install
        with FileLock(f"{self.folder}.lock"):
            if plugins.is_dir():
                return
            notify(
                f"Downloading OpenSearch {self.version} and its Java from conda-forge "
                f"(about 350 MB, 750 MB unpacked) to {self.folder}. This happens once."
            )
            shutil.rmtree(self.folder, ignore_errors=True)
            _make_readable_folder(self.folder)
            script = Path(__file__).with_name("download.py")
            done = subprocess.run(
                [
                    sys.executable,
                    "-P",
                    script,
                    self.folder,
                    f"opensearch {self.version}.*",
                    f"openjdk {self.java_version}.*",
                ],
                capture_output=True,
                text=True,
                umask=0o022,
            )
            if done.returncode:
                reason = " ".join(done.stderr.split()).rstrip(".")
                raise EngineError(f"Cannot install OpenSearch: {reason}. Check the network and disk, or {ELSEWHERE}.")
            _make_readable_folder(plugins)


def _make_readable_folder(folder: Path) -> None:
    """Whatever the umask, since the engine may run as another user."""
    folder.mkdir()
    folder.chmod(0o755)
