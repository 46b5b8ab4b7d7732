"""A program that installs one conda-forge package, with all it needs, in a folder: ``download.py SPEC FOLDER``.

It is a process of its own because it needs its own event loop (a notebook has one already) and its own umask.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

import rattler


async def download(spec: str, prefix: Path) -> None:
    with tempfile.TemporaryDirectory(dir=prefix) as name:
        cache = Path(name)
        system = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], [spec], rattler.Gateway(cache), virtual_packages=system)
        await rattler.install(records, prefix, cache, execute_link_scripts=False, show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(download(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:  # rattler's exceptions share no base
        sys.exit(str(error))
