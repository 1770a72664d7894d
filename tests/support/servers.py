"""Real engines for tests, each started in a temporary folder and reachable only on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from glob import glob
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

PASSWORD = "s3cret-Tr0ub4dor"


def _is_installed(module):
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:  # The package that would hold it is missing.
        return False


def need(*modules, found=True, what=None):
    """Skips unless the modules are installed and `found` is true. CI makes that a failure."""
    missing = [name for name in modules if not _is_installed(name)] + [what] * (not found)
    if missing:
        reason = f"needs {' and '.join(missing)}; see docs/warehouses.md"
        if os.environ.get("SQLEVAL_REQUIRE_ENGINES") == "1":
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)


def need_spark():
    need("pyspark", found=shutil.which("java") or os.environ.get("JAVA_HOME"), what="Java 17")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def postgres_server():
    """The URL of a new server's superuser, with PASSWORD in it."""
    folders = [os.environ.get("PATH", ""), *sorted(glob("/usr/lib/postgresql/*/bin"), reverse=True)]
    initdb = shutil.which("initdb", path=os.pathsep.join(folders))
    need("psycopg", found=initdb, what="PostgreSQL's initdb")
    pg_ctl, port = Path(initdb).with_name("pg_ctl"), free_port()
    with TemporaryDirectory(prefix="sqleval-postgres-") as folder:
        data, secret = Path(folder, "data"), Path(folder, "password")
        secret.write_text(PASSWORD)
        user = []
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            user = [shutil.which("runuser") or "/usr/sbin/runuser", "-u", "postgres", "--"]
            shutil.chown(folder, "postgres")
            shutil.chown(secret, "postgres")
        setup = f"-U postgres -A md5 -E UTF8 --locale=C.UTF-8 -N --pwfile={secret}"
        _run(*user, initdb, "-D", data, *setup.split(), cwd=folder)
        options = f"-h 127.0.0.1 -p {port} -k '' -F"
        control = [*user, pg_ctl, "-D", data, "-w"]
        _run(*control, "-l", Path(folder, "log"), "-o", options, "start", cwd=folder)
        try:
            yield f"postgresql://postgres:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            _run(*control, "-m", "immediate", "stop", cwd=folder)


# For tiny tables, where planning and compiling are the whole cost.
SMALL = {
    "spark.sql.shuffle.partitions": 1,
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.subexpressionElimination.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.maxPlanStringLength": 1024,
    "spark.sql.artifact.isolation.enabled": "false",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    " -XX:ReservedCodeCacheSize=256m",
}


@contextmanager
def spark_session(master="local[1]", settings=SMALL):
    """A process can hold only one, so one that is already running is shared."""
    need_spark()
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    from pyspark.sql import SparkSession

    if running := SparkSession.getActiveSession():
        yield running
        return
    with TemporaryDirectory(prefix="sqleval-spark-") as folder:
        quiet = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "OFF",
            "spark.driver.host": "127.0.0.1",
            "spark.sql.warehouse.dir": folder,
        }
        session = SparkSession.builder.master(master).config(map=quiet | settings).getOrCreate()
        try:
            yield session
        finally:
            session.stop()


@contextmanager
def trino_server():
    """The port of a server with a catalog called memory. `make test-trino` sets TRINO_PREFIX."""
    if not (prefix := os.environ.get("TRINO_PREFIX")):
        pytest.skip("Trino is opt-in: make test-trino")
    import trino

    port, home = free_port(), Path(prefix).resolve() / "opt/trino-server"
    with TemporaryDirectory(prefix="sqleval-trino-") as folder:
        plugins = Path(folder, "plugins")
        plugins.mkdir()
        (plugins / "memory").symlink_to(home / "plugin/memory")
        files = {
            "jvm.config": "-Xmx2G -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=512m",
            "node.properties": "node.environment=test node.bind-ip=127.0.0.1"
            " node.internal-address=127.0.0.1",
            "config.properties": f"http-server.http.port={port} plugin.dir={plugins}"
            f" discovery.uri=http://127.0.0.1:{port} web-ui.enabled=false",
            "catalog/memory.properties": "connector.name=memory",
        }
        for name, text in files.items():
            path = Path(folder, "etc", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("\n".join(text.split()))
        command = [sys.executable, home / "bin/launcher.py", "run"]
        command += [f"--etc-dir={folder}/etc", f"--data-dir={folder}/data"]
        java = {"PATH": f"{home.parents[1] / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        with open(Path(folder, "log"), "w+") as log:
            server = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | java)
            try:
                for _ in range(180):
                    assert server.poll() is None, Path(log.name).read_text()[-3000:]
                    with suppress(trino.exceptions.Error):
                        cursor = trino.dbapi.connect("127.0.0.1", port, "test").cursor()
                        table = "memory.default.ready"
                        cursor.execute(
                            f"CREATE TABLE IF NOT EXISTS {table} AS SELECT 1 x"
                        ).fetchall()
                        # A shuffle needs the node to be known as a worker, which comes later.
                        cursor.execute(f"SELECT x, count(*) FROM {table} GROUP BY x").fetchall()
                        break
                    time.sleep(1)
                yield port
            finally:
                server.kill()
                server.wait()
