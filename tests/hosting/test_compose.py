"""No Docker engine is needed: Compose checks the file, and its commands run as plain processes."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx2
import orjson
import pytest

from tests.faults.servers import eventually, free_port
from tests.fixtures import postgres_database, rows_of

ROOT = Path(__file__).parents[2]


def compose_config(**environment):
    if not (compose := os.environ.get("DOCKER_COMPOSE") or shutil.which("docker-compose")):
        pytest.skip("needs docker-compose on the PATH or in DOCKER_COMPOSE")
    command = [compose, "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    return orjson.loads(compose_config(POSTGRES_PASSWORD="chosen/by@the:host", WORKERS="3").stdout)["services"]


def test_there_is_no_default_password():
    refused = compose_config()
    assert refused.returncode and "POSTGRES_PASSWORD" in refused.stderr


def test_every_service_is_checked_and_only_the_site_is_reachable_and_on_loopback(services):
    assert all(service["healthcheck"]["test"] for service in services.values())
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", ())] == ["127.0.0.1"]
    assert services["worker"]["deploy"]["replicas"] == 3
    assert "\nUSER alternant\n" in (ROOT / "Dockerfile").read_text()


def test_the_commands_and_health_checks_work_as_plain_processes(services, tmp_path):
    port = str(free_port())
    (tmp_path / "corpora" / "letters").mkdir(parents=True)
    (tmp_path / "corpora" / "letters" / "a.txt").write_text("She gave him a book.")

    def start(name, command, **options):
        on_loopback = [word.replace("8000", port).replace("0.0.0.0", "127.0.0.1") for word in command]
        environment = os.environ | services[name]["environment"] | {"ALTERNANT_DATA": str(tmp_path / name)}
        environment |= {"ALTERNANT_DATABASE_URL": url, "ALTERNANT_CORPORA": str(tmp_path / "corpora")}
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
        return subprocess.Popen(on_loopback, env=environment, text=True, **options)

    def is_healthy(name):
        form, *test = services[name]["healthcheck"]["test"]
        command = test if form == "CMD" else ["sh", "-c", test[0].replace("$$", "$")]
        return start(name, command, stderr=subprocess.DEVNULL).wait() == 0

    with postgres_database() as url, ExitStack() as stack:
        assert not is_healthy("site") and not is_healthy("worker")
        running = [start(name, services[name]["command"]) for name in ("site", "worker")]
        for process in running:
            stack.callback(process.kill)
        token = start("site", ["alternant", "token"], stdout=subprocess.PIPE).communicate()[0].strip()
        eventually(lambda: is_healthy("site"))
        headers = {"Authorization": f"Bearer {token}"}
        with httpx2.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60, trust_env=False) as owner:
            owner.post("/api/studies", json={"name": "Letters"})
            owner.post("/api/studies/1/folders", json={"folder": "letters"}).raise_for_status()
            eventually(lambda: owner.get("/api/studies/1").json()["status"] == "ready")
            assert [row["theme"] for row in rows_of(owner, 1, "auto")] == ["a book"]
        assert is_healthy("worker")
        for process in running:
            process.terminate()
        assert [process.wait(30) for process in running] == [0, 0]
