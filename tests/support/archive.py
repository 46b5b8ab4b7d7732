"""Elasticsearch from its makers' zip archive, open or secured.

As a program, ``python -m support.archive ZIP COMMAND...`` runs the command with KEPHEX_TEST_URL set to such an engine.
"""

import hashlib
import os
import secrets
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import psutil
import trustme

from kephex_es.engine import Address, connect, path
from kephex_es.engine.local import account
from kephex_es.errors import EngineError
from support.engines import UNOPTIMISED, installed_software


class SecuredEngine:
    def __init__(self, admin):
        self.admin = admin
        certificate = ssl.PEM_cert_to_DER_cert(Path(admin.ca_file).read_text())
        self.fingerprint = hashlib.sha256(certificate).hexdigest()

    def account(self, pattern, privileges=("all",), **limits):
        """A new user with rights on the indices that match `pattern`, and none on the cluster."""
        name, password = f"user-{secrets.token_hex(4)}", secrets.token_urlsafe()
        self._ask("PUT", path("_security", "role", name), _role(pattern, privileges, **limits))
        self._ask("PUT", path("_security", "user", name), {"password": password, "roles": [name]})
        return replace(self.admin, user=name, password=password)

    def api_key(self, pattern, privileges=("all",)):
        """A new API key with such rights."""
        wanted = {"name": "test", "role_descriptors": {"test": _role(pattern, privileges)}}
        key = self._ask("POST", "/_security/api_key", wanted)["encoded"]
        return replace(self.admin, user=None, password=None, api_key=key)

    def _ask(self, method, target, body):
        with closing(connect(self.admin)) as connection:
            return connection.request(method, target, body)


@contextmanager
def elasticsearch(archive, secured=False):
    """Run it, and give the address of its superuser."""
    java_home = installed_software().java_home
    with tempfile.TemporaryDirectory(prefix="kephex-test-") as name:
        folder = Path(name)
        with ZipFile(archive) as files:
            files.extractall(folder)
        (home,) = folder.iterdir()
        for script in (home / "bin").iterdir():
            script.chmod(0o755)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": 0,
            "cluster.routing.allocation.disk.threshold_enabled": "false",
            "xpack.security.enabled": str(secured).lower(),
        }
        address = Address(f"http://127.0.0.1:{port}")
        if secured:
            address = Address(f"https://127.0.0.1:{port}", user="admin", password=secrets.token_hex())
            address = replace(address, ca_file=home / "config" / "ca.pem")
            settings["xpack.license.self_generated.type"] = "trial"  # for field-level security
            settings |= _issue_certificate(address.ca_file)
            _add_account_analysis(home, java_home)
        (home / "config" / "elasticsearch.yml").write_text("".join(f"{k}: {v}\n" for k, v in settings.items()))
        account.hand_over(folder)
        environment = {
            "PATH": os.environ["PATH"],
            "ES_JAVA_HOME": str(java_home),
            "ES_JAVA_OPTS": f"-Xms1g -Xmx1g {UNOPTIMISED}",
            "ES_TMPDIR": str(home / "logs"),
        }
        how = {"cwd": home, "env": environment, "stdin": subprocess.DEVNULL, **account.as_engine_user()}
        if secured:
            adding = ["useradd", address.user, "-p", address.password, "-r", "superuser"]
            subprocess.run(["bin/elasticsearch-users", *adding], check=True, **how)
        log = folder / "console.log"
        with log.open("wb") as console:
            server = psutil.Popen(["bin/elasticsearch"], stdout=console, stderr=console, **how)
        try:
            _wait_until_ready(server, address, log)
            yield address
        finally:
            family = [*server.children(recursive=True), server] if server.poll() is None else []
            for process in family:
                process.kill()
            psutil.wait_procs(family, timeout=10)


def _issue_certificate(ca_file):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(ca_file)
    certificate.private_key_pem.write_to_path(ca_file.with_name("key.pem"))
    ca_file.with_name("chain.pem").write_bytes(certificate.cert_chain_pems[0].bytes() + authority.cert_pem.bytes())
    return {
        "xpack.security.http.ssl.enabled": "true",
        "xpack.security.http.ssl.key": "key.pem",
        "xpack.security.http.ssl.certificate": "chain.pem",
    }


def _add_account_analysis(home, java_home):
    plugin, classes = home / "plugins" / "account-analysis", home / "classes"
    source = Path(__file__).with_name("AccountAnalysis.java")
    subprocess.run(
        [java_home / "bin/javac", "--release", "21", "-cp", home / "lib/*", "-d", classes, source], check=True
    )
    plugin.mkdir(parents=True)
    subprocess.run([java_home / "bin/jar", "cf", plugin / "plugin.jar", "-C", classes, "."], check=True)
    version = home.name.removeprefix("elasticsearch-")
    (plugin / "plugin-descriptor.properties").write_text(
        f"name={plugin.name}\nclassname={source.stem}\ndescription=\nversion=1\n"
        f"java.version=21\nelasticsearch.version={version}\n"
    )


def _wait_until_ready(server, address, log):
    with closing(connect(address)) as connection:
        for _ in range(600):
            if server.poll() is not None:
                break
            try:
                connection.attempt("GET", "/_cluster/health", params={"wait_for_status": "yellow"})
            except EngineError:
                time.sleep(0.5)
            else:
                return
    raise RuntimeError(f"Elasticsearch did not start:\n{log.read_text()[-4000:]}")


def _role(pattern, privileges, **limits):
    return {"indices": [{"names": [pattern], "privileges": list(privileges), **limits}]}


if __name__ == "__main__":
    with elasticsearch(sys.argv[1]) as engine:
        sys.exit(subprocess.run(sys.argv[2:], env=os.environ | {"KEPHEX_TEST_URL": engine.url}).returncode)
