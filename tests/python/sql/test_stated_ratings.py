"""`select_stated_ratings`, on explicit ratings and on numbers that are not ratings."""

import pytest

from compiling import compile_sql
from ssr_ingest.storage.database import open_warehouse

# Each scale is (family, scale_min, scale_max, is_reversed).
ONE_TO_FIVE = ("satisfaction", 1, 5, False)
ZERO_TO_TEN = ("custom", 0, 10, False)
REVERSED = ("quality", 1, 5, True)
FREQUENCY = ("frequency", 1, 5, False)
CUSTOM_ONE_TO_FIVE = ("custom", 1, 5, False)
CASES = [
    ("6 out of 10", ZERO_TO_TEN, 6),
    ("Seven.", ZERO_TO_TEN, 7),
    ("I\N{RIGHT SINGLE QUOTATION MARK}d say it's roughly a three today", ZERO_TO_TEN, 3),
    ("Pain is 9/10 this morning", ZERO_TO_TEN, 9),
    ("4 - better than last week", ZERO_TO_TEN, 4),
    ("Bad night. Probably a 6.5", ZERO_TO_TEN, 6.5),
    ("0", ZERO_TO_TEN, 0),
    ("Ten out of ten, would recommend", ONE_TO_FIVE, 5),
    ("5/10", ONE_TO_FIVE, 3),
    ("0/5", ONE_TO_FIVE, 1),
    ("Slow but kind. 3 stars from me", ONE_TO_FIVE, 3),
    ("I give it four out of five stars!", ONE_TO_FIVE, 4),
    ("★★☆☆☆", ONE_TO_FIVE, 2),
    ("Lovely ⭐️⭐️⭐️⭐️", ONE_TO_FIVE, 4),
    ("75/100", ONE_TO_FIVE, 4),
    ("one star", ("nps", 0, 10, False), 0),
    ("10/10", REVERSED, 1),
    ("2", REVERSED, 2),
    *(
        (text, ONE_TO_FIVE, None)
        for text in [
            "9 out of 10 times the lift is broken",
            "2 out of 5 parcels were crushed",
            "Hardly a five star hotel",
            "not 10/10",
            "It would be 5 stars if it were clean",
            "Food 9/10, service 2/10",
            "Open 24/7",
            "We came on 5/10",
            "1. The staff were lovely",
            "Waited 2 hours",
            "You are the one",
            "Good one",
            "No one",
            "One, the staff were lovely. Two, it was quick.",
            "One: the staff were lovely",
            "How many came? 2",
            "You are a ⭐",
            "£5",
            "100%",
            "11/10",
            "7",
            "0/0",
            "3 or 4",
        ]
    ),
    ("1 out of 5", REVERSED, None),
    ("3", FREQUENCY, None),
    ("10/10", CUSTOM_ONE_TO_FIVE, None),
    ("It was an 8, but is gone now", ZERO_TO_TEN, None),
    ("Was 9/10 yesterday, fine today", ZERO_TO_TEN, None),
]


@pytest.fixture(scope="module")
def stated_ratings():
    with open_warehouse(None) as connection:
        connection.execute(
            "create table responses (rating_key int, text text, family text, scale_min int, "
            "scale_max int, is_reversed bool)"
        )
        rows = [(index, text, *scale) for index, (text, scale, _) in enumerate(CASES)]
        connection.executemany("insert into responses values (?, ?, ?, ?, ?, ?)", rows)
        query = compile_sql("{{ select_stated_ratings('responses') }}")
        return dict(connection.sql(query).fetchall())


@pytest.mark.parametrize("index", range(len(CASES)), ids=[case[0] for case in CASES])
def test_only_a_stated_rating_is_extracted(stated_ratings, index):
    assert stated_ratings.get(index) == CASES[index][2]
