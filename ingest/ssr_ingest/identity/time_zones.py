"""Compare timestamps that two exports may have written in different time zones or precisions."""

from ssr_ingest.identity.times import SECONDS_PER_DAY, Timestamps, has_seconds, has_time_of_day

TIME_ZONE_STEP_SECONDS = 900
MAX_TIME_ZONE_DIFFERENCE_SECONDS = SECONDS_PER_DAY + 2 * 3600


def list_zone_offsets(old: Timestamps, new: Timestamps) -> set[int]:
    """Return the differences from `old` to `new` that a change of time zone would explain."""
    if not (has_time_of_day(old) and has_time_of_day(new)):
        return set()
    unit = 1 if has_seconds(old) and has_seconds(new) else 60
    offsets = {unit * (new_time // unit - old_time // unit) for new_time in new for old_time in old}
    return {
        offset
        for offset in offsets
        if offset % TIME_ZONE_STEP_SECONDS == 0
        and 0 < abs(offset) <= MAX_TIME_ZONE_DIFFERENCE_SECONDS
    }


def is_exact_zone_shift(old: Timestamps, new: Timestamps) -> bool:
    """Return whether the times differ by a zone offset to the second, which is rarely chance."""
    return has_seconds(old) and has_seconds(new) and bool(list_zone_offsets(old, new))


def truncate_to_day(times: Timestamps) -> Timestamps:
    return tuple(time - time % SECONDS_PER_DAY for time in times)


def is_same_day(first: Timestamps, second: Timestamps) -> bool:
    return not set(truncate_to_day(first)).isdisjoint(truncate_to_day(second))
