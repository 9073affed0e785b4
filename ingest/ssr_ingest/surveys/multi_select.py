"""Detect a "select all that apply" column, and split its cells into options."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, pairwise

# In order of precedence, since an option is more likely to contain a later one.
SEPARATORS = (";", "|", "\n", ",")
MULTI_SELECT_TITLE_PATTERN = re.compile(
    r"all (of the following |those |options )?(that|which) appl|\bmulti(ple)?[ -]?(select|answers?)"
    r"|\b(select|choose|check|tick|pick|mark) (all|any|up to|as many|one or more|at most|the top)\b"
    r"|mehrfach(nennung|auswahl|antwort)|plusieurs (réponses|choix)|todas las (opciones )?que"
    r"|meerdere antwoorden|più risposte",
    re.IGNORECASE,
)
# A write-in column repeats its question's title.
WRITE_IN_TITLE_PATTERN = re.compile(
    r"(\bother\b|specify|sonstige|\bautre|\botr[oa])[^?]{0,40}$|[-_] ?text$|\b(why|explain)\b",
    re.IGNORECASE,
)
MAX_SAMPLED_CELLS = 5_000
# Of all selected options, the share that more than one row selects. Free text repeats less.
MIN_REPEATED_OPTION_SHARE = 0.6
# A comma in parentheses or in a number such as 1,000 does not separate options.
PROTECTED_TEXT_PATTERN = r"\([^()]*\)|(?<=\d),\d{3}(?!\d)"


def is_multi_select(title: str, cells: list[str]) -> bool:
    """Return whether a column's `title` or its `cells` show that it has predefined options."""
    return (
        _has_multi_select_title(title)
        or infer_separator(title, cells) is not None
        or sum(_parse_array(cell) is not None for cell in cells) > len(cells) / 10
    )


def infer_separator(title: str, cells: list[str]) -> str | None:
    """Return the character that separates the options in `cells`, or None if they are not lists.

    A value such as "Leeds, UK" is not a list, so `title` or the combinations must show that it is.
    """
    filled_cells = (cell for cell in cells if cell and _parse_array(cell) is None)
    cell_counts = Counter(islice(filled_cells, MAX_SAMPLED_CELLS))
    for separator in SEPARATORS:
        if not any(separator in cell for cell in cell_counts):
            continue
        options_by_cell = split_cells(cell_counts, separator)
        if all(options == [cell] for cell, options in options_by_cell.items()):
            continue
        if _has_multi_select_title(title) or (
            _has_repeated_options(options_by_cell, cell_counts)
            and _has_free_combinations(list(options_by_cell.values()), separator)
        ):
            return separator
    return None


def split_cells(cells: Iterable[str], separator: str | None) -> dict[str, list[str]]:
    """Return the options of each distinct cell. A JSON array is split whatever `separator` is."""
    arrays = {cell: _parse_array(cell) for cell in set(cells)}
    plain_cells = [cell for cell, array in arrays.items() if array is None]
    if separator == ",":
        options_by_cell = _split_at_commas(plain_cells)
    else:
        options_by_cell = {
            cell: cell.split(separator) if separator else [cell] for cell in plain_cells
        }
    options_by_cell |= {cell: array for cell, array in arrays.items() if array is not None}
    return {
        cell: list(dict.fromkeys(filter(None, map(str.strip, options))))
        for cell, options in options_by_cell.items()
    }


def _has_multi_select_title(title: str) -> bool:
    match = MULTI_SELECT_TITLE_PATTERN.search(title)
    return match is not None and not WRITE_IN_TITLE_PATTERN.search(title, match.end())


def _parse_array(cell: str) -> list[str] | None:
    """Return the elements of a JSON array of strings or integers, or None for any other `cell`."""
    if cell.startswith("[") and cell.endswith("]"):
        with suppress(ValueError, RecursionError):
            elements = json.loads(cell)
            if all(isinstance(element, str | int) for element in elements):
                return list(map(str, elements))
    return None


def _split_at_commas(cells: list[str]) -> dict[str, list[str]]:
    """Split `cells` at the commas between options, and not at those inside an option."""
    # Where options are joined by a bare comma, a comma and a space are part of an option.
    has_bare_commas = any(
        re.search(r",\S", re.sub(PROTECTED_TEXT_PATTERN, "", cell)) for cell in cells
    )
    inner_comma = r"|,\s" if has_bare_commas else ""
    fragment_pattern = re.compile(f"(?:{PROTECTED_TEXT_PATTERN}{inner_comma}|[^,])+")
    fragments_by_cell = {
        cell: [fragment.strip() for fragment in fragment_pattern.findall(cell)] for cell in cells
    }
    # The empty string stands for the start and the end of a cell.
    predecessors, successors = defaultdict(set), defaultdict(set)
    for fragments in fragments_by_cell.values():
        for previous, fragment in pairwise(["", *fragments, ""]):
            predecessors[fragment].add(previous)
            successors[previous].add(fragment)

    def is_continuation(previous: str, fragment: str) -> bool:
        """Return whether the pair is one option, as in "Books, films" or "Yes, often"."""
        return (
            not has_bare_commas
            and fragment.partition(" ")[0].islower()
            and "" not in predecessors[fragment]
            and "" not in successors[previous]
            and (not previous.islower() or predecessors[fragment] == {previous})
        )

    options_by_cell = {}
    for cell, fragments in fragments_by_cell.items():
        options = fragments[:1]
        for previous, fragment in pairwise(fragments):
            if is_continuation(previous, fragment):
                options[-1] += f", {fragment}"
            else:
                options.append(fragment)
        options_by_cell[cell] = options
    return options_by_cell


def _has_repeated_options(options_by_cell: dict[str, list[str]], cell_counts: Counter[str]) -> bool:
    option_counts = Counter[str]()
    for cell, options in options_by_cell.items():
        option_counts.update(dict.fromkeys(options, cell_counts[cell]))
    repeated_count = sum(count for count in option_counts.values() if count > 1)
    return repeated_count >= MIN_REPEATED_OPTION_SHARE * option_counts.total()


def _has_free_combinations(option_lists: list[list[str]], separator: str) -> bool:
    """Return whether options combine freely, unlike the fixed parts of a place or a number."""
    lengths = {len(options) for options in option_lists}
    # In a ranking, every cell has every option.
    if len(set(map(frozenset, option_lists))) < 2:
        return False
    is_numeric = all(option.isdecimal() for options in option_lists for option in options)
    # These may be numbers with a decimal comma.
    if separator == "," and is_numeric and max(lengths) < 3:
        return False
    leading = {option for options in option_lists for option in options[:-1]}
    trailing = {option for options in option_lists for option in options[1:]}
    single = {options[0] for options in option_lists if len(options) == 1}
    if separator == ",":
        return len(leading & trailing) > 1 or any(
            len(options) > 1 and single.issuperset(options) for options in option_lists
        )
    return bool(leading & trailing) or len(lengths) > 1
