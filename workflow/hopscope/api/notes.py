"""Notes on the input, as Python's warnings."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from hopscope.core.notes import listening


@contextmanager
def warning_of_notes(depth: int = 1) -> Iterator[list[str]]:
    """Collect the block's notes, and warn of each at the caller of the public function, `depth` calls up."""
    with listening(lambda note: None) as notes:
        try:
            yield notes
        finally:
            for note in notes:
                warnings.warn(note, stacklevel=3 + depth)
