"""A program that installs conda-forge packages, with all they need, in a folder: ``download.py FOLDER SPEC...``.

It is a process of its own because it needs its own event loop (a notebook has one already) and its own umask.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

import rattler


async def download(prefix: Path, specs: list[str]) -> None:
    with tempfile.TemporaryDirectory(dir=prefix) as name:
        cache = Path(name)
        system = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], specs, rattler.Gateway(cache), virtual_packages=system)
        await rattler.install(records, prefix, cache, execute_link_scripts=False, show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(download(Path(sys.argv[1]), sys.argv[2:]))
    except Exception as error:  # rattler's exceptions share no base
        sys.exit(str(error))
