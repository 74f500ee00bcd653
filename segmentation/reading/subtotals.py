"""The rows that Excel's Subtotal command and pivot tables put under each group, such as "East Total"."""

from __future__ import annotations

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from segmentation.reading import characters

SUFFIX = r" (?:Total|Subtotal|Sum|Count|Average|Max|Min|Ergebnis|Summe|Totale|Totaal)$"
PREFIX = r"^(?:Total|Subtotal|Somme|Summe|Totaal) (?:for )?"
LABEL = f"(?i){SUFFIX}|{PREFIX}"
GRAND = r"(?i)^(?:grand \w+|totals?|totaux|totale|total g[eé]n[eé]ral|total geral|gesamt\w*|eindtotaal)$"
LAST_ROWS = 20  # the last group's subtotal is among these, so most files are passed without a look at every cell


def find_subtotals(table: pa.Table) -> np.ndarray:
    """The places of the rows."""
    tails = table.slice(max(0, len(table) - LAST_ROWS)).to_pydict()
    label = re.compile(LABEL)
    labelled = [name for name, tail in tails.items() if any(" " in (x or "") and label.search(x.strip()) for x in tail)]
    return np.unique(np.concatenate([np.arange(0), *(_closing_rows(table[name]) for name in labelled)]))


def _closing_rows(column: pa.ChunkedArray) -> np.ndarray:
    """Only if every group ends in its label and no label stands elsewhere, since Colgate Total is a toothpaste."""
    texts = characters.trim(column)
    filled = pc.and_not(pc.not_equal(texts, ""), pc.match_substring_regex(texts, GRAND)).fill_null(False)
    places, texts = np.flatnonzero(filled), texts.filter(filled)
    closes = pc.match_substring_regex(texts, LABEL).to_numpy()
    if closes.sum() < 2 or closes[0] or np.diff(places[closes], prepend=-1).max() <= 2:  # no group of several rows
        return np.arange(0)
    places, closes, texts = (part[: np.flatnonzero(closes)[-1] + 1] for part in (places, closes, texts))
    groups = pc.utf8_lower(pc.replace_substring_regex(texts, LABEL, ""))
    continues = pc.equal(groups[1:], groups[:-1]).to_numpy()
    in_order = np.where(closes[:-1], ~closes[1:], continues).all()
    return places[closes] if in_order else np.arange(0)
