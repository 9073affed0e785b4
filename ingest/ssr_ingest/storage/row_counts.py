"""What a load did with each data row of its responses file."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class RowCounts:
    """Each field is a column of raw.batches. The quality gate checks that the parts add up."""

    row_count: int = 0
    new_row_count: int = 0
    unchanged_row_count: int = 0
    corrected_row_count: int = 0
    erased_row_count: int = 0
    # The number of excluded rows by reason.
    exclusions: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        reasons = ", ".join(f"{count:,} {name}" for name, count in sorted(self.exclusions.items()))
        return (
            f"{self.row_count:,} rows = {self.new_row_count:,} new"
            f" + {self.unchanged_row_count:,} unchanged + {self.corrected_row_count:,} corrected"
            f" + {self.exclusions.total():,} excluded{f' ({reasons})' if reasons else ''}"
            f" + {self.erased_row_count:,} previously erased"
        )
