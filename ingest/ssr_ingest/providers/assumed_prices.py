"""Choose the price that the cost cap assumes for a model that is not in the price list."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

PRICE_FIELD_BY_COLUMN = {
    "input_usd_per_million": "input_mtok",
    "output_usd_per_million": "output_mtok",
}


@cache
def find_max_published_price(model: str, column: str, fallback_provider: str | None) -> float:
    """Return the highest price of `model` in the tables bundled with genai-prices, or 0.

    If the tables lack `model`, every model of `fallback_provider` is considered instead.
    """
    from genai_prices.data import providers

    # A gateway adds a prefix and a variant, as in "openai/o1-pro:online".
    names = {model.casefold(), model.casefold().rpartition("/")[2].partition(":")[0]}
    entries = [
        entry
        for provider in providers
        for entry in provider.models
        if any(entry.is_match(name) for name in names)
    ] or [
        entry
        for provider in providers
        if provider.id == fallback_provider
        for entry in provider.models
    ]
    field_name = PRICE_FIELD_BY_COLUMN[column]
    return max((price for entry in entries for price in _iter_prices(entry, field_name)), default=0)


def _iter_prices(entry: ModelInfo, field_name: str) -> Iterator[float]:
    """Yield the price for each date range and context length."""
    from genai_prices.types import TieredPrices

    prices = entry.prices
    for price_set in [item.prices for item in prices] if isinstance(prices, list) else [prices]:
        price = getattr(price_set, field_name, None)
        if isinstance(price, TieredPrices):
            yield float(price.base)
            yield from (float(tier.price) for tier in price.tiers)
        elif price is not None:
            yield float(price)
