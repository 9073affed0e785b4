"""A small responses.csv, and a function that parses variants of it without a database."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ssr_ingest.batches.questions import Scale
from ssr_ingest.batches.responses import REQUIRED_COLUMNS, read_responses
from ssr_ingest.formats.registry import read_table

RESPONSES_HEADER = "response_id,question_id,text,reference_rating,weight\n"
RESPONSES_CSV = RESPONSES_HEADER + '007,q1,"Café was ‘fine’, £5",4,1.5\n008,q1,None,,1\n'  # noqa: RUF001


def parse_responses_csv(content):
    """Parse `content`, a str or bytes, and return every column except source_row."""
    # Hypothesis does not allow function-scoped fixtures such as tmp_path.
    with TemporaryDirectory() as directory:
        path = Path(directory) / "responses.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        columns = dict(read_responses(read_table(path, REQUIRED_COLUMNS), {"q1": Scale(1, 5)}, []))
    del columns["source_row"]
    return columns
