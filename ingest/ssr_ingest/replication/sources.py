"""Read the replication repository's JSON results and TypeScript constants. No code is executed."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import json5

from ssr_ingest.errors import SsrError
from ssr_ingest.formats import limits

REPOSITORY = "github.com/Lalitronico/ssr-replication"
COMMIT = "395eb7d481ed20841fc31b1bb06e67031e4d81e6"
CLONE_HINT = f"Name a clone of {REPOSITORY} at commit {COMMIT[:7]}."

TOKEN_PATTERN = re.compile(
    r"""(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?P<comment>//[^\n]*|/\*.*?\*/)"""
    r"|(?P<name>[A-Za-z_$][\w$]*)|\S",
    re.DOTALL,
)


@dataclass(frozen=True)
class ReplicationRepository:
    """A clone of the paper's repository.

    Inside an `open_*` block, a lookup, type or value error is attributed to the file's content
    and re-raised as an SsrError that names the file.
    """

    directory: Path

    @contextmanager
    def open_results(self, name: str) -> Iterator[Any]:
        """Yield the parsed content of data/results/`name`.json."""
        with self._open_text(f"data/results/{name}.json") as text:
            yield json.loads(text)

    @contextmanager
    def open_constants(self, name: str) -> Iterator[TypeScriptConstants]:
        """Yield the constants of the TypeScript file `name`, relative to `directory`."""
        with self._open_text(name) as text:
            yield TypeScriptConstants(text)

    @contextmanager
    def _open_text(self, name: str) -> Iterator[str]:
        path = self.directory / name
        if not path.is_file():
            raise SsrError(f"{self.directory} has no {name}. {CLONE_HINT}")
        limits.validate_limit(path, path.stat().st_size, limits.MAX_FILE_BYTES, "bytes")
        try:
            yield path.read_text("utf-8-sig")
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            problem = f"it has no {error}" if isinstance(error, KeyError) else error
            raise SsrError(
                f"{path} is not as the authors published it: {problem}. {CLONE_HINT}"
            ) from None


@dataclass(frozen=True)
class TypeScriptConstants:
    """The top-level array and object literals of a TypeScript `source`, by constant name."""

    source: str

    def __getitem__(self, name: str) -> Any:
        """Parse the literal assigned to `name`. An identifier in it becomes a string."""
        declaration_pattern = rf"^(?:export )?const {re.escape(name)}\b[^=]*=\s*(?=[\[{{])"
        if not (declaration := re.search(declaration_pattern, self.source, re.MULTILINE)):
            raise KeyError(name)
        parts, depth = [], 0
        for token in TOKEN_PATTERN.finditer(self.source, declaration.end()):
            if not token["comment"]:
                parts.append(json.dumps(token[0]) if token["name"] else token[0])
                depth += {"[": 1, "{": 1, "]": -1, "}": -1}.get(token[0], 0)
            if not depth:
                break
        return json5.loads("".join(parts))
