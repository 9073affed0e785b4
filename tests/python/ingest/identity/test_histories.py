"""Random export histories end in the true rows, given the true option for each error."""

import os
from collections import Counter

import pytest

from helpers.export_simulator import COMMON_TEXTS, ExportSimulator

SEED_COUNT = int(os.environ.get("HISTORY_SEEDS", "80"))
FAST_SEED_COUNT = 10
# In this history, a cumulative file repeats one batch conclusively and another one only in part.
PARTIAL_REPEAT_SEED = 220
SEEDS = [
    pytest.param(seed, marks=[] if seed < FAST_SEED_COUNT else pytest.mark.slow)
    for seed in sorted({*range(SEED_COUNT), PARTIAL_REPEAT_SEED})
]
UNBALANCED_BATCHES_SQL = """
    from raw.batches
    where row_count <> new_row_count + unchanged_row_count + corrected_row_count + erased_row_count
"""


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_history_stores_the_true_rows(seed, survey):
    simulator = ExportSimulator(seed, survey)
    for _ in range(5):
        simulator.run_step()
        loaded = [item for item in simulator.submissions if item.stored_answer]
        true_rows = Counter(item.stored_answer for item in loaded if not item.is_erased)
        # Without ids, a new row that equals one deleted at the source looks like that row.
        deleted_rows = Counter(
            item.stored_answer
            for item in loaded
            if item.is_deleted and not simulator.has_row_ids and item.answer[1] in COMMON_TEXTS
        )
        assert true_rows - deleted_rows <= Counter(survey.fetch_rows()) <= true_rows

        erased_texts = {
            text for item in simulator.submissions if item.is_erased for text in item.exported_texts
        }
        all_versions = survey.connection.sql("select text from raw.responses").fetchall()
        assert not {text for (text,) in all_versions} & erased_texts - set(COMMON_TEXTS)
        assert survey.connection.sql(UNBALANCED_BATCHES_SQL).fetchall() == []
