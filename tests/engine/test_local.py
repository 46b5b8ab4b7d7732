import json
import subprocess
import sys

import psutil
import pytest

from kephex_es.engine import Address, connect
from kephex_es.engine.local import LocalEngine, account
from kephex_es.engine.local.software import VERSION, Software
from kephex_es.errors import EngineError, UsageError
from support.engines import installed_software, reachable_folder


@pytest.fixture
def home(monkeypatch):
    with reachable_folder() as home:
        (home / f"opensearch-{VERSION}").symlink_to(installed_software().folder)
        monkeypatch.setenv("KEPHEX_HOME", str(home))
        yield home
        LocalEngine().stop()


def test_two_commands_start_one_engine_that_outlives_them(home, kephex):
    command = [sys.executable, "-m", "kephex_es", "engine", "start", "--json"]
    starters = [
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, umask=0o077) for _ in range(2)
    ]
    outs, errs = zip(*(starter.communicate() for starter in starters), strict=True)
    assert [starter.returncode for starter in starters] == [0, 0], errs
    assert b"".join(errs).count(b"Starting the local engine") == 1
    (status,) = kephex("engine", "status", "--json").json
    assert status["running"]
    assert list(map(json.loads, outs)) == [status, status]

    said = []
    connection = connect(notify=said.append)
    assert (connection.dialect.name, said) == ("opensearch", [f"Using the local engine at {status['url']}."])
    (node,) = connection.request("GET", "/_nodes/http,transport")["nodes"].values()
    assert all(bound.startswith("127.0.0.1:") for way in ("http", "transport") for bound in node[way]["bound_address"])
    assert LocalEngine().process.uids().effective != 0
    assert (home / "node").stat().st_mode & 0o077 == 0

    assert kephex("engine", "stop").err == "Stopped the local engine.\n"
    assert kephex("engine", "status", "--json").json[0]["running"] is False
    with pytest.raises(EngineError, match="Connection refused"):
        connect(Address(status["url"])).request("GET", "/")


def test_a_process_that_was_given_the_engines_old_id_is_left_alone(tmp_path):
    with psutil.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        (tmp_path / "engine.pid").write_text(f"{bystander.pid}\n9200\n1\n")
        engine = LocalEngine(tmp_path)
        assert (engine.url, engine.stop(), bystander.poll()) == (None, False, None)
        bystander.kill()


def test_an_engine_is_not_taken_for_stopped_while_its_script_turns_into_java(own_engine, monkeypatch):
    url, real, blanks = own_engine.url, psutil.Process.cmdline, [[], []]
    monkeypatch.setattr(psutil.Process, "cmdline", lambda process: blanks.pop() if blanks else real(process))
    assert url
    assert (own_engine.url, blanks) == (url, [])


def test_a_failed_start_gives_the_engines_reason(home, monkeypatch):
    monkeypatch.setenv("KEPHEX_ENGINE_HEAP", "1m")
    with pytest.raises(EngineError, match=r"stopped while starting: .*heap.* See .*engine\.log"):
        LocalEngine().start()
    monkeypatch.setenv("KEPHEX_ENGINE_HEAP", "lots")
    with pytest.raises(UsageError, match="KEPHEX_ENGINE_HEAP"):
        LocalEngine().start()


def test_a_failed_download_points_elsewhere_and_is_not_taken_for_an_install(tmp_path):
    software, said = Software(tmp_path / "opensearch", version="[no version"), []
    for _ in range(2):
        with pytest.raises(EngineError, match=r"Cannot install OpenSearch: .* --url"):
            software.install(said.append)
    assert all("MB" in message and str(software.folder) in message for message in said)


def test_a_home_that_is_a_file_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(EngineError, match="KEPHEX_HOME"):
        LocalEngine(tmp_path / "file").start()


@pytest.mark.skipif(not account.is_root(), reason="only root runs the engine as another user")
def test_roots_private_folders_stay_private(tmp_path):
    tmp_path.chmod(0o700)
    with pytest.raises(EngineError, match="nobody cannot reach"):
        LocalEngine(tmp_path / "home").start()
    assert tmp_path.stat().st_mode & 0o077 == 0
