"""Run a temporary Superset on loopback, from the environment in SUPERSET_BIN."""

import os
import secrets
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from helpers.support import REPOSITORY_ROOT

SUPERSET_BIN = Path(os.environ.get("SUPERSET_BIN", REPOSITORY_ROOT / "bi/.venv/bin"))

# Enables the two possible causes of stale charts: a chart cache and a persistent connection.
CACHING_CONFIG = """
from pathlib import Path
from sqlalchemy import event, pool

DATA_CACHE_CONFIG = {"CACHE_TYPE": "SimpleCache", "CACHE_DEFAULT_TIMEOUT": 86400}
open_connections = []

@event.listens_for(pool.NullPool, "connect")
def keep_first_connection_open(connection, record):
    if not open_connections and hasattr(connection, "duplicate"):
        open_connections.append(connection.duplicate())
        Path(__file__).with_name("connection_is_open").touch()
"""


class SupersetServer:
    def __init__(self, directory):
        self.directory, self.password = directory, secrets.token_hex()
        config_path = directory / "superset_config.py"
        config_path.write_text(
            (REPOSITORY_ROOT / "bi/superset_config.py").read_text() + CACHING_CONFIG
        )
        self.environment = os.environ | {
            "PYTHONPATH": "",
            "SUPERSET_HOME": str(directory),
            "SUPERSET_CONFIG_PATH": str(config_path),
            "SUPERSET_SECRET_KEY": secrets.token_hex(),
        }
        self.run_command("db", "upgrade")
        user_flags = ["--username", "admin", "--firstname", "A", "--lastname", "B"]
        self.run_command(
            "fab",
            "create-admin",
            *user_flags,
            "--email",
            "a@example.org",
            "--password",
            self.password,
        )
        self.run_command("init")

    def run_command(self, *arguments):
        command = [SUPERSET_BIN / "superset", *arguments]
        result = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr

    @contextmanager
    def serve(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            command = [
                SUPERSET_BIN / "gunicorn",
                "--bind",
                f"fd://{listener.fileno()}",
                "--threads",
                "4",
            ]
            command += ["--timeout", "300", "superset.app:create_app()"]
            with (self.directory / "server.log").open("w") as log:
                process = subprocess.Popen(
                    command, env=self.environment, pass_fds=[listener.fileno()], stderr=log
                )
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            try:
                yield self
            finally:
                process.terminate()
                process.wait()
