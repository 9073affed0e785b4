"""Progress bars on stderr."""

import sys
from typing import TYPE_CHECKING, Never

if TYPE_CHECKING:
    from tqdm import tqdm

TERMINAL_REFRESH_SECONDS = 0.2
# Each refresh adds a line when stderr is redirected to a log.
LOG_REFRESH_SECONDS = 30


def create_progress_bar(total: int, label: str, unit: str, min_total: int = 2) -> tqdm[Never]:
    """Create a progress bar, which is hidden if `total` is less than `min_total`."""
    from tqdm import tqdm

    interval = TERMINAL_REFRESH_SECONDS if sys.stderr.isatty() else LOG_REFRESH_SECONDS
    return tqdm(total=total, desc=label, unit=unit, mininterval=interval, disable=total < min_total)
