"""Parse themes.csv, the codebook, and theme_labels.csv, the manually assigned themes."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ssr_ingest.batches import cells
from ssr_ingest.batches.questions import Scale
from ssr_ingest.batches.response_lookup import match_responses
from ssr_ingest.batches.responses import validate_question_id
from ssr_ingest.errors import SsrError
from ssr_ingest.formats import limits
from ssr_ingest.formats.registry import read_table
from ssr_ingest.storage.database import Connection

ANY_QUESTION = ""
MAX_THEMES = 200
MAX_KEYWORDS = 200
MAX_NAME_CHARACTERS = 200
MAX_DESCRIPTION_CHARACTERS = 2000


def read_codebooks(path: Path, scales: Mapping[str, Scale]) -> list[dict[str, Any]]:
    """Return one raw.codebooks row per question. A theme with no question_id applies to all."""
    table = read_table(path, ["theme"])
    if not table.rows:
        raise SsrError(f"{path} has a header but no themes.")
    question_ids = table.parse_column(
        "question_id", lambda cell: cell and validate_question_id(cell, scales)
    )
    # Names are case-insensitive, and the first spelling is canonical.
    canonical_names: dict[str, str] = {}
    definitions = [
        {
            "theme": canonical_names.setdefault(name.casefold(), name),
            "description": description or None,
            "keywords": keywords,
        }
        for name, description, keywords in zip(
            table.parse_column("theme", _parse_theme_name),
            table.parse_column(
                "description", lambda cell: _parse_single_line(cell, MAX_DESCRIPTION_CHARACTERS)
            ),
            table.parse_column("keywords", _parse_keywords),
            strict=True,
        )
    ]
    rows = []
    targets = [ANY_QUESTION, *scales] if ANY_QUESTION in question_ids else set(question_ids)
    for target in targets:
        indexes = [
            index
            for index, question_id in enumerate(question_ids)
            if question_id in (target, ANY_QUESTION)
        ]
        # A dict is not hashable, so duplicates are removed by repr.
        themes = list({repr(definitions[index]): definitions[index] for index in indexes}.values())
        limits.validate_limit(path, len(themes), MAX_THEMES, "themes for one question")
        source_row = table.row_numbers[indexes[0]]
        rows.append({"question_id": target, "themes": themes, "source_row": source_row})
    return rows


def read_theme_labels(
    path: Path,
    connection: Connection,
    survey_id: str,
    scales: Mapping[str, Scale],
    allowed_themes: Mapping[str, list[str]],
) -> list[dict[str, Any]]:
    """Return one row per response in theme_labels.csv, with its sorted theme names.

    `allowed_themes` lists the valid names by question_id. A question not in it accepts any name.
    """
    table = read_table(path, ["response_id", "theme"])
    table, responses = match_responses(table, connection, survey_id, scales)
    canonical_names: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for question_id, themes in allowed_themes.items():
        canonical_names[question_id] = {theme.casefold(): theme for theme in themes}

    def parse_theme(cell: str, question_id: str) -> str:
        name = _parse_single_line(cell, MAX_NAME_CHARACTERS)
        if not name:
            return ""
        if question_id in allowed_themes and name.casefold() not in canonical_names[question_id]:
            raise ValueError(
                f"is {name!r}, which is no theme of {question_id!r}. Write one theme to a row, or "
                f"add it to themes.csv. The themes are: {'; '.join(allowed_themes[question_id])}."
            )
        return canonical_names[question_id].setdefault(name.casefold(), name)

    question_ids = [response["question_id"] for response in responses]
    names = table.parse_column("theme", parse_theme, question_ids)
    if table.rows and not any(names):
        raise SsrError(f"{path} gives no answer a theme. Fill in its theme column.")
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for response, name, row_number in zip(responses, names, table.row_numbers, strict=True):
        key_columns = {key: response[key] for key in ("question_id", "response_id", "text_key")}
        row = rows.setdefault(
            (key_columns["question_id"], key_columns["response_id"]),
            key_columns | {"source_row": row_number},
        )
        row["themes"] = sorted({*row.get("themes", []), name} - {""})
    return list(rows.values())


def _parse_single_line(cell: str, max_length: int) -> str:
    """Validate the length of `cell`, and collapse control characters and whitespace to spaces."""
    if len(cell) > max_length:
        raise ValueError(f"has {len(cell):,} characters, over the limit of {max_length:,}.")
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", cell).split())


def _parse_theme_name(cell: str) -> str:
    name = _parse_single_line(cells.parse_required(cell), MAX_NAME_CHARACTERS)
    if not any(map(str.isalnum, name)):
        raise ValueError(f"is {cell!r}, which has no letter or digit.")
    return name


def _parse_keywords(cell: str) -> list[str]:
    """Split `cell` into distinct lowercase keywords, each of which must contain a token."""
    from ssr_ingest.theme_discovery.terms import tokenize_text

    parts = [" ".join(part.lower().split()) for part in re.split(r"[,;|\n]", cell)]
    keywords = list(dict.fromkeys(part for part in parts if part))
    for keyword in keywords:
        if not tokenize_text(keyword):
            raise ValueError(f"has {keyword!r}. A keyword needs two letters in a row.")
    if len(keywords) > MAX_KEYWORDS:
        raise ValueError(f"has {len(keywords):,} keywords, over the limit of {MAX_KEYWORDS}.")
    return keywords
