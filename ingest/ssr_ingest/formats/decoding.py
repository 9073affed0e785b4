"""Detect a file's character encoding and decode it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import chardet

from ssr_ingest.errors import SsrError, ValidationError

REPLACEMENT_CHARACTER = "\N{REPLACEMENT CHARACTER}"
BYTE_ORDER_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"
# chardet prefers these to Windows-1252 and Mac Roman if a few curly quotes are the only evidence.
EXCLUDED_ENCODINGS = ("mac_latin2", "mac_iceland", "mac_turkish", "mac_greek", "mac_cyrillic")
_ENCODING_OVERRIDE: ContextVar[str | None] = ContextVar("encoding", default=None)


@contextmanager
def override_encoding(encoding: str | None) -> Iterator[None]:
    """Make `read_text` use `encoding` inside the block. With None, it detects the encoding."""
    token = _ENCODING_OVERRIDE.set(encoding)
    try:
        yield
    finally:
        _ENCODING_OVERRIDE.reset(token)


def read_text(path: Path) -> str:
    """Decode the file at `path`, replacing invalid bytes and removing any byte order mark."""
    data = path.read_bytes()
    override = _ENCODING_OVERRIDE.get()
    encoding = override or _detect_encoding(data)
    if not encoding.lower().startswith("utf"):
        _validate_not_utf8(path, data, encoding, is_override=bool(override))
    return data.decode(encoding, "replace").removeprefix(BYTE_ORDER_MARK)


def validate_encoding(name: str | None) -> str | None:
    """Return `name` if it is None or a known text encoding. Raise SsrError otherwise."""
    try:
        b"ab".decode(name or "utf-8", "replace")
    except LookupError:
        raise SsrError(
            f"The encoding {name!r} is unknown. Try utf-8, utf-16, cp1252 or mac_roman."
        ) from None
    return name


def _detect_encoding(data: bytes) -> str:
    detection = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
        exclude_encodings=EXCLUDED_ENCODINGS,
        prefer_superset=True,
    )
    return detection["encoding"] or "utf-8"


def _validate_not_utf8(path: Path, data: bytes, encoding: str, *, is_override: bool) -> None:
    """Raise ValidationError if `data` is UTF-8 that is about to be decoded as `encoding`.

    One invalid byte makes chardet report a legacy encoding, which would corrupt every non-ASCII
    character. An override is rejected only if `data` is entirely valid UTF-8.
    """
    text = data.decode(errors="replace")
    invalid_count = text.count(REPLACEMENT_CHARACTER)
    multibyte_count = len(text) - len(text.encode("ascii", "ignore")) - invalid_count
    max_invalid_count = 0 if is_override else multibyte_count
    if multibyte_count == 0 or invalid_count > max_invalid_count:
        return
    detail = ""
    if invalid_count:
        line_number = text.partition(REPLACEMENT_CHARACTER)[0].count("\n") + 1
        detail = f", apart from damaged bytes ({invalid_count:,}, from line {line_number} on)"
    raise ValidationError(
        f"{path} is UTF-8{detail}. Reading it as {encoding} would corrupt its non-ASCII text.",
        ("To read it as UTF-8, with U+FFFD for each damaged byte", {"encoding": "utf-8"}),
    )
