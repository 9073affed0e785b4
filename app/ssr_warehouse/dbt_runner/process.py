"""Run dbt in a subprocess, so that its start-up overlaps with loading and embedding."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, Self

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.config.project import PROJECT_DIR
from ssr_ingest.errors import SsrError
from ssr_warehouse.dbt_runner import worker


def _build_environment(paths: WarehousePaths) -> dict[str, str]:
    """Return this process's environment without the settings of the user's other dbt projects.

    dbt reads every flag from a `DBT_` variable, so `DBT_EMPTY=true` would build empty marts. The
    `DBT_ENV_` prefix is reserved for values that a project reads, and sets no flag.
    """
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("DBT_") or name.startswith("DBT_ENV_")
    }
    required = {
        "SSR_HOME": str(paths.root),
        "DBT_ENGINE_SEND_ANONYMOUS_USAGE_STATS": "false",
        # dbt would otherwise load the nearest .env file above the working directory.
        "PYTHON_DOTENV_DISABLED": "1",
    }
    return {"OPENBLAS_NUM_THREADS": "1"} | inherited | required


class DbtProcess:
    """Runs dbt commands, which write only inside the state directory.

    Given `manifest_path`, dbt does not parse the project.
    """

    def __init__(self, paths: WarehousePaths, manifest_path: Path | None = None) -> None:
        self._paths = paths
        # -P keeps the working directory off sys.path. Killing dbt leaks its semaphores, and -W
        # hides the warning about them.
        python = [sys.executable, "-P", "-W", "ignore:resource_tracker"]
        command = [*python, "-m", worker.__name__]
        if manifest_path:
            command.append(str(manifest_path))
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=_build_environment(paths),
            # Only the parent receives Ctrl-C, and it then kills this process.
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()

    def run_command(self, *arguments: str) -> dict[str, Any]:
        self.start_command(*arguments)
        return self.wait_for_result()

    def start_command(self, *arguments: str) -> None:
        """Send a command without waiting for its result."""
        options = {
            "--project-dir": PROJECT_DIR,
            "--profiles-dir": PROJECT_DIR,
            "--profile": "ssr_warehouse",
            "--target": "home",
            "--target-path": self._paths.dbt_directory / "target",
            "--log-path": self._paths.dbt_directory / "logs",
            "--log-level": "none",
            "--log-level-file": "info",
        }
        line = json.dumps([*arguments, *(f"{name}={value}" for name, value in options.items())])
        assert self._process.stdin
        if self._process.poll() is None:
            os.write(self._process.stdin.fileno(), f"{line}\n".encode())

    def wait_for_result(self) -> dict[str, Any]:
        """Return the result of the oldest pending command. Raises SsrError if it failed."""
        assert self._process.stdout
        line = self._process.stdout.readline()
        reply: dict[str, Any] = (
            json.loads(line) if line else {"errors": [f"Exit status {self._process.wait()}."]}
        )
        if reply["errors"]:
            log_directory = self._paths.dbt_directory / "logs"
            summary = f"dbt failed, so nothing was published. Its log is in {log_directory}."
            raise SsrError("\n".join([summary, *reply["errors"]]))
        return reply
