"""Extract the table from a zip file, the export format of Qualtrics and LimeSurvey."""

import shutil
import zlib
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from ssr_ingest.errors import SsrError
from ssr_ingest.formats import limits
from ssr_ingest.formats.read_context import get_read_context
from ssr_ingest.formats.table import format_names


@contextmanager
def open_archived_table(
    path: Path, suffixes: Set[str], secondary_suffixes: Set[str]
) -> Iterator[Path]:
    """Yield a temporary copy of the archive's only member that has one of `suffixes`.

    A member with one of `secondary_suffixes` counts only if there is no other.
    """
    with TemporaryDirectory() as directory:
        try:
            table_path = _extract_table(path, suffixes, secondary_suffixes, Path(directory))
        except (BadZipFile, RuntimeError, EOFError, zlib.error) as error:
            raise SsrError(f"{path} is damaged, or not a .zip file: {error}") from None
        try:
            yield table_path
        except SsrError as error:
            # The user knows the archive's path, not the temporary one.
            error.args = (str(error).replace(str(table_path), str(path)),)
            raise


def _extract_table(
    path: Path, suffixes: Set[str], secondary_suffixes: Set[str], output_directory: Path
) -> Path:
    with ZipFile(path) as archive:
        candidates = [
            member
            for member in archive.infolist()
            if Path(member.filename).suffix.lower() in suffixes
            and not Path(member.filename).name.startswith(".")
        ]
        members = [
            member
            for member in candidates
            if Path(member.filename).suffix.lower() not in secondary_suffixes
        ] or candidates
        if len(members) != 1:
            names = ", ".join(member.filename for member in members[:5]) or "none"
            raise SsrError(f"{path} must hold one table, and holds: {names}. Unpack it.")
        member = members[0]
        if unread_names := [other.filename for other in candidates if other is not member]:
            get_read_context().add_note(
                f"{path.name}: {member.filename!r} is read, and not {format_names(unread_names)}."
            )
        limits.validate_uncompressed_size(path, member.file_size)
        table_path = output_directory / Path(member.filename).name
        with archive.open(member) as source, table_path.open("wb") as destination:
            shutil.copyfileobj(source, destination)
    return table_path
