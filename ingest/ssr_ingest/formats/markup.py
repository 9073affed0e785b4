"""Remove the HTML that rich-text editors leave in responses, questions and labels."""

import html
import re

_TAG_TEMPLATE = r"</?(?:{})(?:\s[^<>]*)?/?>"
BLOCK_TAG_PATTERN = _TAG_TEMPLATE.format("p|div|br|li|ul|ol|h[1-6]")
INLINE_TAG_PATTERN = _TAG_TEMPLATE.format("span|b|strong|i|em|u|font|a|sub|sup|mark|img")
_WRAPPER_TAGS = "p|div|span|b|strong|i|em|font"
WRAPPED_HTML_PATTERN = re.compile(
    rf"(?is)<({_WRAPPER_TAGS})(\s[^<>]*)?>.*</({_WRAPPER_TAGS})>(&nbsp;|<br ?/?>|\s)*"
)


def strip_response_html(text: str) -> str:
    """Remove the HTML from `text` if a rich-text editor wrapped it in tags.

    In any other response, a tag is literal text that the respondent typed.
    """
    if text.startswith("<") and WRAPPED_HTML_PATTERN.fullmatch(text):
        return _strip_html(text, block_separator="\n")
    return text


def strip_label_html(text: str) -> str:
    """Remove the HTML from a header or label, and collapse its whitespace to single spaces."""
    if "<" in text or ";" in text:
        text = _strip_html(text, block_separator=" ")
    return " ".join(text.split())


def _strip_html(text: str, block_separator: str) -> str:
    text = re.sub(f"(?:{BLOCK_TAG_PATTERN})+", block_separator, text, flags=re.IGNORECASE)
    text = re.sub(INLINE_TAG_PATTERN, "", text, flags=re.IGNORECASE)
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return text.replace("\N{NO-BREAK SPACE}", " ").strip()
