from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from ssr_ingest.llm_jobs.generation.personas import sample_personas

WEIGHTS = st.lists(st.integers(1, 9), min_size=1, max_size=6)
SIZES = st.integers(1, 60)
SEEDS = st.integers(0, 9)


def make_quotas(weights):
    return {"group": {str(index): weight for index, weight in enumerate(weights)}}


@given(WEIGHTS, SIZES, SEEDS)
def test_sample_is_within_one_persona_of_every_quota(weights, size, seed):
    quotas = make_quotas(weights)
    counts = Counter(persona.attributes["group"] for persona in sample_personas(quotas, size, seed))
    for value, weight in quotas["group"].items():
        assert abs(counts[value] - size * weight / sum(weights)) < 1


@given(WEIGHTS, SIZES, SEEDS)
def test_same_seed_gives_the_same_sample(weights, size, seed):
    quotas = make_quotas(weights)
    assert sample_personas(quotas, size, seed) == sample_personas(quotas, size, seed)
