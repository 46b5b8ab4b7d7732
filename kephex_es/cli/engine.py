"""``kephex engine``: the local engine."""

from typing import TYPE_CHECKING

from kephex_es.cli import output

if TYPE_CHECKING:
    from kephex_es.engine.local import LocalEngine


def start(as_json: output.AsJson = False) -> None:
    """Start the local engine, downloading it the first time."""
    _local_engine().start(output.say)
    status(as_json)


def stop() -> None:
    """Stop the local engine. Its indices are kept."""
    output.say("Stopped the local engine." if _local_engine().stop() else "The local engine was not running.")


def status(as_json: output.AsJson = False) -> None:
    """Tell whether the local engine is running, and where."""
    engine = _local_engine()
    url = engine.url
    if as_json:
        output.emit({"running": url is not None, "url": url, "home": str(engine.home)})
    else:
        state = f"running at {url}" if url else "starting" if engine.process else "not running"
        output.line(f"The local engine is {state}. Its files are in {engine.home}.")


def _local_engine() -> "LocalEngine":
    from kephex_es.engine.local import LocalEngine

    return LocalEngine()
