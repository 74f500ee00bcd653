"""Which characters a column of text can hold. One sweep over its bytes often spares work on every cell."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def lie_between(texts: pa.ChunkedArray, lowest: str, highest: str) -> bool:
    """Whether every character is in this range of ASCII."""
    for chunk in texts.chunks:
        _, offsets, content = chunk.buffers()
        if len(chunk) and content is not None:
            starts = np.frombuffer(offsets, np.int64 if pa.types.is_large_string(chunk.type) else np.int32)
            codes = np.frombuffer(content, np.uint8)[starts[chunk.offset] : starts[chunk.offset + len(chunk)]]
            if len(codes) and (codes.min() < ord(lowest) or codes.max() > ord(highest)):
                return False
    return True


def are_ascii(texts: pa.ChunkedArray) -> bool:
    return lie_between(texts, "\0", "\x7f")


def trim(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return texts if lie_between(texts, "!", "~") else pc.utf8_trim_whitespace(texts)
