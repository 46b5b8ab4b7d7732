"""Throw-away engines: OpenSearch as the product runs it, and Elasticsearch in Docker."""

import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil

from kephex_es.engine.local import LocalEngine, account
from kephex_es.engine.local.software import VERSION, Software

ELASTICSEARCH_IMAGE = "docker.elastic.co/elasticsearch/elasticsearch:9.3.0"
UNOPTIMISED = "-XX:TieredStopAtLevel=1"  # an engine of the tests lives too briefly to repay Java's optimising compiler

# Found on import, before the tests change KEPHEX_HOME, so that they share the user's one download.
_HOME = LocalEngine().home


def installed_software():
    software = Software(_HOME / f"opensearch-{VERSION}")
    _HOME.mkdir(parents=True, exist_ok=True)
    account.let_in(_HOME)
    software.install(print)
    return software


@contextmanager
def reachable_folder():
    """Unlike pytest's own temporary folders, one whose parents the engine's user may enter."""
    folder = Path(tempfile.mkdtemp(prefix="kephex test é "))
    try:
        yield folder
    finally:
        shutil.rmtree(folder)


class OwnEngine(LocalEngine):
    def _create_node(self, software):
        super()._create_node(software)
        with (self._node / "config" / "jvm.options").open("a") as options:
            print(f"\n{UNOPTIMISED}", file=options)

    def kill(self):
        process = self.process
        process.kill()
        psutil.wait_procs([process])

    def restart(self):
        """Kill it without warning and start it again, at the same URL."""
        self.kill()
        self.start()


@contextmanager
def local_opensearch():
    with reachable_folder() as home:
        engine = OwnEngine(home, installed_software())
        try:
            engine.start()
            yield engine
        finally:
            engine.stop()


def docker_runs():
    import docker

    try:
        return docker.from_env().ping()
    except docker.errors.DockerException:
        return False


@contextmanager
def elasticsearch_container():
    from testcontainers.community.elasticsearch import ElasticSearchContainer

    container = ElasticSearchContainer(ELASTICSEARCH_IMAGE)
    container.with_env("ES_JAVA_OPTS", "-Xms1g -Xmx1g")
    container.with_env("cluster.routing.allocation.disk.threshold_enabled", "false")
    with container:
        yield f"http://{container.get_container_host_ip()}:{container.get_exposed_port(9200)}"
