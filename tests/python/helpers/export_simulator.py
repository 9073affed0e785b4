"""A survey tool with a random history, and a user who answers each validation error truthfully."""

import random
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from helpers.survey_loader import FIRST_LOAD_FLAGS, format_csv
from ssr_ingest.erasure.raw_tables import erase_batch, erase_respondent
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import get_last_batch_id

COMMON_TEXTS = ["", "", "Good", "Fine", "Slow", "Friendly and helpful staff, thank you"]
TIME_FORMATS = {
    "none": None,
    "day": "%Y-%m-%d",
    "minute": "%Y-%m-%d %H:%M",
    "second": "%Y-%m-%d %H:%M:%S",
}
RESAVED_TIME_FORMATS = {"day": "%d/%m/%Y", "minute": "%m/%d/%Y %H:%M", "second": "%d.%m.%Y %H:%M"}
ID_HEADERS = {"tool": "Response ID", "counter": "ID", "person": "Respondent ID"}
WINDOW = timedelta(days=2)


@dataclass(eq=False)
class Submission:
    number: int
    person: int
    time: datetime
    answer: tuple
    # The answer that the warehouse should hold, or None if it should hold none.
    stored_answer: tuple | None = None
    exported_texts: set = field(default_factory=set)
    is_deleted: bool = False
    is_erased: bool = False


class ExportSimulator:
    """Each step adds, edits and deletes submissions, loads an export, and may erase something."""

    def __init__(self, seed, survey):
        rng = self.rng = random.Random(seed)
        self.survey, self.submissions, self.now = survey, [], datetime(2026, 3, 13, 9)
        self.id_type = rng.choice(["none", "none", "none", *ID_HEADERS])
        self.time_precision = rng.choice([*TIME_FORMATS])
        self.file_mode = rng.choice(["cumulative", "incremental"])
        self.is_rolling = self.time_precision != "none" and rng.random() < 0.4
        self.sort_key = rng.choice(
            [lambda item: item.number] * 3 + [lambda item: -item.number, lambda item: item.answer]
        )
        self.has_row_ids = self.id_type in ("tool", "counter")

    def run_step(self):
        rng = self.rng
        changed = [*self.edit_submissions(), *self.add_submissions()]
        included = changed if self.file_mode == "incremental" else self.submissions
        if self.is_rolling and self.file_mode == "cumulative":
            first_day = (self.now - WINDOW).date()
            included = [item for item in included if item.time.date() >= first_day]
        included = sorted((item for item in included if not item.is_deleted), key=self.sort_key)
        if included:
            previous_answers = {item: item.stored_answer for item in self.submissions}
            is_first_batch = not get_last_batch_id(self.survey.connection)
            path = self.write_export(included)
            self.load_export(path, included)
            if self.survey.load_result and not is_first_batch and rng.random() < 0.15:
                erase_batch(self.survey.connection, get_last_batch_id(self.survey.connection))
                for item, answer in previous_answers.items():
                    item.stored_answer = answer
            elif rng.random() < 0.2:
                renamed = path.read_bytes()
                self.load_export(self.survey.write_export(renamed, f"{path.stem}(1).csv"), included)
        if rng.random() < 0.4:
            self.erase_random_person()

    def edit_submissions(self):
        # The first two never change, because a file that shares no row is treated as new.
        editable = [item for item in self.submissions[2:] if not item.is_deleted]
        for item in self.rng.sample(editable, min(len(editable), self.rng.randint(0, 2))):
            if self.rng.random() < 0.4:
                item.is_deleted = True
            elif self.file_mode == "cumulative" or self.has_row_ids:
                item.answer = item.answer[0], f"Edited to say {self.rng.randrange(10**6)}"
                yield item

    def add_submissions(self):
        rng = self.rng
        for _ in range(rng.randint(0 if self.submissions else 3, 5)):
            self.now += timedelta(seconds=rng.choice([7, 45, 400, 4000, 40_000]))
            number = len(self.submissions) + 1
            person, text = number, f"Visit {rng.randrange(10**6)} was as I had expected it to be"
            people = [item.person for item in self.submissions if not item.is_erased]
            if self.id_type == "person" and people and rng.random() < 0.3:
                person = rng.choice(people)
            elif rng.random() < 2 / 3:
                text = rng.choice(COMMON_TEXTS)
            self.submissions.append(Submission(number, person, self.now, (rng.randint(1, 5), text)))
            yield self.submissions[-1]

    def write_export(self, submissions):
        is_resaved = self.rng.random() < 0.3
        id_format = self.rng.choice(["{}.0", "{:,}"]) if is_resaved else "{}"
        time_format = (RESAVED_TIME_FORMATS if is_resaved else TIME_FORMATS).get(
            self.time_precision
        )
        rows = []
        for item in submissions:
            rows.append({"Score": item.answer[0], "Why": item.answer[1]})
            if self.id_type != "none":
                rows[-1][ID_HEADERS[self.id_type]] = (
                    f"R_{item.number * 7919:x}"
                    if self.id_type == "tool"
                    else id_format.format(1000 + item.person)
                )
            if time_format:
                rows[-1]["Timestamp"] = item.time.strftime(time_format)
        table = [[*rows[0]], *([*row.values()] for row in rows)]
        text = format_csv([row[::-1] for row in table], ";") if is_resaved else format_csv(table)
        return self.survey.write_export(text.encode("utf-16" if is_resaved else "utf-8"))

    def load_export(self, path, submissions):
        command = f"{path} --survey s {FIRST_LOAD_FLAGS}"
        while True:
            try:
                self.survey.run_command(command)
                break
            except SsrError as error:
                options = self.list_true_options(str(error), submissions)
                option = next((item for item in options if item.split()[0] not in command), None)
                assert option, error
                command += f" {option}"
        for item in submissions:
            item.stored_answer = item.answer
            item.exported_texts.add(item.answer[1])

    def list_true_options(self, message, submissions):
        """List the options that the error `message` suggests and that are true of the file."""
        numbered = dict(enumerate(submissions, 2))
        erased = ",".join(str(number) for number, item in numbered.items() if item.is_erased)
        id_header = ID_HEADERS.get(self.id_type)
        options = {
            "--respondent": f"--respondent '{id_header}'" if self.id_type == "person" else None,
            f"--id {id_header}": f"--id '{id_header}'" if self.has_row_ids else None,
            f"--id '{id_header}'": f"--id '{id_header}'" if self.has_row_ids else None,
            f"--files {self.file_mode}": f"--files {self.file_mode}",
            "--file-is newer": "--file-is newer",
            "--erased-rows": f"--erased-rows {erased or 'none'}",
            "--edited-rows": f"--edited-rows {self.pair_edits(message, numbered) or 'none'}",
        }
        return [
            option for suggestion, option in options.items() if option and suggestion in message
        ]

    def pair_edits(self, message, numbered):
        answers_by_id = {
            row[0]: row[1:] for row in self.survey.fetch_rows("response_id, reference_rating, text")
        }
        pairs = {}
        for number, choices in re.findall(r"row (\d+) .* may be (.*)", message):
            item = numbered[int(number)]
            for row_id in re.findall(r"(\S+) \(\d, ", choices):
                is_edit = answers_by_id[row_id] == item.stored_answer != item.answer
                if is_edit and not item.is_erased and row_id not in pairs.values():
                    pairs.setdefault(number, row_id)
        return ",".join(f"{number}={row_id}" for number, row_id in pairs.items())

    def erase_random_person(self):
        """Erase someone with a unique text, because the stored id is looked up by text."""
        ids_by_text = dict(self.survey.fetch_rows("text, respondent_id"))
        candidates = [
            item
            for item in self.submissions
            if item.stored_answer and not item.is_erased
            if item.stored_answer[1] in ids_by_text.keys() - set(COMMON_TEXTS)
        ]
        if candidates:
            chosen = self.rng.choice(candidates)
            erase_respondent(self.survey.connection, "s", ids_by_text[chosen.stored_answer[1]])
            for item in self.submissions:
                item.is_erased |= item.person == chosen.person
