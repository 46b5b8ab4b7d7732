import os
import re
import signal
import subprocess
import sys
from typing import Annotated

import pytest
from typer import Option
from typer.main import get_command

import kephex_es
from kephex_es.cli import app, output
from kephex_es.cli.connection import Server
from kephex_es.cli.groups import Group
from kephex_es.engine import connect
from kephex_es.errors import EngineError, UsageError
from support.proxy import Stall

HOSTILE = "[bold]a[/b] :smile: \x1b]0;title\x07 \x9b2J \u202e"


@pytest.fixture
def commands(monkeypatch):
    """Makes the given functions the program's commands."""
    return lambda *functions: monkeypatch.setattr(app, "COMMANDS", functions)


def program(source, *arguments):
    """Start the command line in a process of its own, with the command `run` that `source` defines."""
    whole = f"from kephex_es.cli import app, output\n{source}\napp.COMMANDS = [run]\napp.main()"
    return subprocess.Popen([sys.executable, "-c", whole, "run", *arguments], stdout=-1, stderr=-1)


def test_version(kephex):
    assert kephex("--version").out == f"kephex {kephex_es.__version__}\n"


@pytest.mark.parametrize("name", kephex_es.__all__)
def test_every_export_exists(name):
    assert getattr(kephex_es, name).__name__ == name


def test_every_command_and_option_has_help(kephex):
    root = get_command(app.build_app())
    found = {(name,): command for name, command in root.commands.items()}
    found |= {("engine", name): command for name, command in root.commands["engine"].commands.items()}
    for names, command in found.items():
        assert command.help, names
        assert [parameter.name for parameter in command.params if not parameter.help] == [], names
        assert kephex(*names, "--help").status == 0


def test_help_imports_nothing_heavy():
    run = subprocess.run([sys.executable, "-X", "importtime", "-m", "kephex_es", "--help"], capture_output=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in run.stderr.decode().splitlines()}
    assert "typer" in imported
    assert not imported & {"numba", "numpy", "nltk", "networkx", "elasticsearch", "elastic_transport", "fastapi"}
    assert not re.search(r"kephex_es\.(sources|engine)\b", run.stderr.decode())


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (EngineError("It is away."), 1, "Error: It is away.\n"),
        (UsageError("Not so."), 2, "Error: Not so.\n"),
        (PermissionError(13, "Permission denied", "out.csv"), 1, "Error: out.csv: Permission denied.\n"),
        (KeyboardInterrupt(), 1, "Interrupted.\n"),
        (KeyError("x"), 1, "Unexpected KeyError: 'x'. Please report this, with the traceback that --debug shows.\n"),
    ],
)
def test_a_failure_is_one_line_and_a_status(kephex, commands, error, status, words):
    def fail():
        raise error

    commands(fail)
    outcome = kephex("fail")
    assert (outcome.status, outcome.out, outcome.err) == (status, "", words)
    for arguments in (("--debug", "fail"), ("fail", "--debug")):
        assert kephex(*arguments).err.startswith("Traceback")
    assert kephex("fail", "--no-such-option").status == 2


def test_a_traceback_holds_no_secret(kephex, commands):
    def reach(server: Server):
        connect(server)

    commands(reach)
    for arguments in (["--url", "http://me:hush@127.0.0.1:port"], ["--api-key", "hush"]):
        outcome = kephex("reach", *arguments, "--debug")
        assert "Traceback" in outcome.err
        assert "hush" not in outcome.err


def test_groups_nest_and_have_their_own_section(kephex, commands):
    def size(width: Annotated[int, Option(help="Across.")] = 1, height: int = 1):
        return width * height

    def box(base: Annotated[int, Group(size, "Base")], depth: int = 1):
        return base * depth

    def volume(name: str, measured: Annotated[int, Group(box, "Box")]):
        output.emit({name: measured})

    commands(volume)
    assert kephex("volume", "crate", "--width", 2, "--depth", 3).json == [{"crate": 6}]
    assert "--width" in kephex("volume", "--help").out.partition("Base:")[2]


def test_text_is_never_markup_or_a_terminal_command(kephex, commands):
    def show():
        output.table([HOSTILE], [[HOSTILE]], title=HOSTILE)
        output.line(HOSTILE)
        raise EngineError(HOSTILE)

    commands(show)
    outcome = kephex("show")
    assert (outcome.out + outcome.err).count(r"[bold]a[/b] :smile: \x1b]0;title\x07 \x9b2J \u202e") == 5


def test_json_keeps_any_text_and_steers_no_terminal(kephex, commands):
    values = [{"text": HOSTILE}, {"text": "cut \ud83d", "count": 10**30}]

    def show():
        for value in values:
            output.emit(value)

    commands(show)
    outcome = kephex("show")
    assert outcome.json == values
    assert "\x1b" not in outcome.out


def test_a_piped_table_has_one_line_a_row(capsys):
    output.table(["Title", "Count"], [["long\nwords " * 30, 1234], ["short", 5]])
    _, _, first, second = capsys.readouterr().out.splitlines()
    assert first.endswith("long words   1,234")
    assert second.endswith("    5")


def test_a_closed_pipe_ends_the_program_in_silence():
    for printing in ("output.emit(n)", "output.line(str(n))"):
        process = program(f"def run():\n    for n in range(10**7): {printing}")
        assert process.stdout.readline() == b"0\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_ctrl_c_does_not_wait_for_a_stalled_engine(proxy):
    stall = Stall()
    proxy.inject(lambda request, forward: stall(request, lambda _: None))  # the engine would make the index
    process = program(
        "import signal\n"
        "from kephex_es.engine import Action, Address, bulk, connect, writing\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "writing.LANDING_SECONDS = 0\n"
        "def run(url: str): list(bulk(connect(Address(url)), 'none', [Action('a', b'{}')]))",
        proxy.url,
    )
    assert stall.arrived.wait(60)
    os.kill(process.pid, signal.SIGINT)
    assert (process.communicate(timeout=60), process.returncode) == ((b"", b"Interrupted.\n"), 1)
    stall.released.set()
