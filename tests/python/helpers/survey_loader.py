"""Load exports with `ssr run` flags, and run the commands that its error messages suggest."""

import csv
import io
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest

from ssr_ingest.batches.discovery import find_batch
from ssr_ingest.errors import SsrError
from ssr_ingest.loading.batches import load_batch
from ssr_ingest.loading.directions import validate_directions
from ssr_ingest.storage.database import fetch_records, open_transaction
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.definition_store import fetch_definition
from ssr_warehouse.cli.options.export import pop_load_options
from ssr_warehouse.cli.run import run

FIRST_LOAD_FLAGS = "--text Why --reference Score --family satisfaction"
SECONDS_PER_DAY = 86_400


def format_csv(rows, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue()


def parse_suggested_fixes(error):
    """Return the arguments of each `ssr run` command that `error` suggests, by its purpose."""
    return dict(re.findall(r"(.*):\n  ssr run (.*)", str(error)))


@dataclass
class SurveyLoader:
    """Loads files into the survey `name`, without running dbt."""

    connection: object
    directory: Path
    predict_ratings: object = None
    name: str = "s"
    file_count: int = 0
    load_result: object = None

    def write_export(self, content, name=None, day=None):
        """Write `content` to a file, and return its path.

        `content` is bytes, a list of rows, or a CSV string in which " / " separates rows. The
        modification time is `day` days after the epoch, by default one day more for each file.
        """
        self.file_count += 1
        path = self.directory / (name or f"{self.file_count}.csv")
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = (content.replace(" / ", "\n") + "\n").encode()
        path.write_bytes(content if isinstance(content, bytes) else format_csv(content).encode())
        os.utime(path, (SECONDS_PER_DAY * (day or self.file_count),) * 2)
        return path

    def load_export(self, content, flags="", *, name=None, day=None):
        """Load a path, or `content` as `write_export` takes it, and return the stored rows."""
        path = content if isinstance(content, Path) else self.write_export(content, name, day)
        return self.run_command(f"{shlex.quote(str(path))} --survey {self.name} {flags}")

    def run_command(self, arguments):
        """Load the file as `ssr run ARGUMENTS` would, and return the stored rows."""
        parameters = run.make_context("run", shlex.split(arguments)).params
        batch = find_batch(parameters["paths"][0], parameters["survey"])
        options = pop_load_options(parameters, parameters.pop("home"))
        with open_transaction(self.connection):
            result = load_batch(self.connection, batch, options)
            if result and (check := result.direction_check) and self.predict_ratings:
                ratings = self.predict_ratings(check.questions, check.anchors, check.responses)
                validate_directions(self.connection, check, ratings)
        self.load_result = result
        return self.fetch_rows()

    def expect_validation_error(self, content, flags="", *, match, name=None, day=None):
        """Assert that the load fails and stores nothing, and return the suggested fixes."""
        state_before = self.fetch_rows("*"), self.definition
        with pytest.raises(SsrError, match=match) as raised:
            self.load_export(content, flags, name=name, day=day)
        assert (self.fetch_rows("*"), self.definition) == state_before
        return parse_suggested_fixes(raised.value)

    def apply_suggested_fix(self, fixes, purpose=""):
        """Run the first of `fixes` whose description contains `purpose`."""
        return self.run_command(
            next(arguments for description, arguments in fixes.items() if purpose in description)
        )

    def fetch_rows(self, columns="reference_rating, text"):
        """Return `columns` of the survey's current responses, in load order."""
        query = f"""
            select {columns} from raw.responses
            where replaced_in is null and survey_id = '{self.name}'
            order by first_batch_id, source_row, question_id
        """
        return [tuple(row.values()) for row in fetch_records(self.connection, query)]

    @property
    def notes(self):
        return "\n".join(self.load_result.notes)

    @property
    def definition(self):
        return fetch_definition(BatchWriter(self.connection, self.name))
