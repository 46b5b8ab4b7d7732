"""The tables of docs/speed.md: speed and memory, beside other extractors and beside the targets.

    PYO3_USE_ABI3_FORWARD_COMPATIBILITY=1 pip install -e ".[bench]"
    python benchmarks/speed.py DATA [SECTION]... [--scale 0.05] [--url URL]

DATA holds the collections that docs/speed.md lists. It needs Linux, to confine a process to one core.
"""

import argparse
import compileall
import platform
import sys
import tempfile
import time
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

import psutil

import kephex_es
from timings import costs, extracting, loading, querying, readers, scaling
from timings.bench import Bench
from timings.inputs import Inputs

SECTIONS = {
    "extract": extracting.beside_peers,
    "index": loading.beside_bulk,
    "related": querying.related,
    "queries": querying.overheads,
    "growth": scaling.growth,
    "start-up": scaling.start_up,
    "methods": extracting.by_method,
    "readers": readers.by_format,
    "costs": costs.per_document,
    "memory": loading.memory,
}


def parse() -> argparse.Namespace:
    listed = "\n".join(f"  {name:10}{section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"sections:\n{listed}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("sections", nargs="*", metavar="section", help="By default all.")
    parser.add_argument("--scale", type=float, default=1.0, help="Shrink the inputs to this share of their size.")
    parser.add_argument("--rounds", type=int, default=2, help="Short runs are repeated, and the best one counts.")
    parser.add_argument("--url", help="An engine with no login. By default KEPHEX_URL, or else the local engine.")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="Keep the inputs here for the next run.")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)!r}; choose from {', '.join(SECTIONS)}")
    if not 0 < arguments.scale <= 1 or arguments.rounds < 1:
        parser.error("--scale must be above 0 and at most 1, and --rounds at least 1")
    return arguments


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), "")
    versions = ", ".join(f"{name} {version(name)}" for name in ("kephex-es", "rapid-textrank", "yake-rust", "yake"))
    memory = psutil.virtual_memory().total / 2**30
    return f"{psutil.cpu_count()} cores ({model}), {memory:.0f} GB, Python {platform.python_version()}; {versions}."


def main() -> None:
    arguments = parse()
    compileall.compile_dir(kephex_es.__path__[0], quiet=1)  # as pip does, though not for an editable install
    with ExitStack() as cleanup:
        folder = (arguments.keep or Path(cleanup.enter_context(tempfile.TemporaryDirectory()))) / str(arguments.scale)
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(Inputs(arguments.data, folder, arguments.scale), arguments.url, arguments.rounds, cleanup)
        print(machine() + f" Inputs at {arguments.scale:.0%} of their size." * (arguments.scale < 1))
        for name in arguments.sections or SECTIONS:
            start = time.monotonic()
            SECTIONS[name](bench)
            print(f"({name} took {time.monotonic() - start:.0f} s)", file=sys.stderr)


if __name__ == "__main__":
    main()
