"""Run theme discovery around the embedding step, which computes the vectors that it needs."""

from collections.abc import Iterator
from contextlib import contextmanager

from ssr_ingest.storage.database import Connection, fetch_scalar
from ssr_ingest.theme_discovery.search_plan import plan_searches
from ssr_warehouse.console import log_info


@contextmanager
def open_theme_discovery(connection: Connection) -> Iterator[None]:
    """Plan the theme searches on entry and run them on exit. The body embeds their texts.

    The revision is marked as searched last, so the next run plans an interrupted search again.
    """
    if fetch_scalar(connection, "select themed_revision = revision from raw.warehouse"):
        yield
        return
    searches = plan_searches(connection)
    yield
    if searches:
        from ssr_ingest.theme_discovery.search import run_searches

        for note in run_searches(connection, searches):
            log_info(note)
    connection.execute("update raw.warehouse set themed_revision = revision")
