"""Whom the engine runs as. OpenSearch refuses root, so root starts it as ``nobody``."""

import os
import subprocess
from pathlib import Path
from typing import Any

from kephex_es.errors import EngineError

ROOT_HOME = Path("/var/lib/kephex")


def is_root() -> bool:
    return os.name == "posix" and os.geteuid() == 0


def as_engine_user() -> dict[str, Any]:
    """The arguments that make `subprocess` run a command as the engine's user."""
    if not is_root():
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def hand_over(folder: Path) -> None:
    """Make a new folder, and what is in it, the engine user's."""
    if user := as_engine_user():
        for entry in (*folder.rglob("*"), folder):
            os.chown(entry, user["user"], user["group"])


def let_in(home: Path) -> None:
    """Let the engine's user pass through `home`. The folders above it are not ours to open up."""
    if user := as_engine_user():
        if subprocess.run(["test", "-x", home.parent], **user).returncode:
            raise EngineError(
                f"OpenSearch does not run as root, and the user nobody cannot reach {home}. "
                f"Unset KEPHEX_HOME to use {ROOT_HOME}, or set it to a folder whose parents anyone may enter."
            )
        home.chmod(home.stat().st_mode | 0o011)
