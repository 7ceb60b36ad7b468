"""Progress on standard error, for work that turns out to take more than a moment."""

import math
import sys
import threading
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

from tqdm import tqdm

Step = TypeVar("Step")

SHOWN = True  # a run has a bar of its own, so its jobs show none
DELAY_SECONDS = 3.0
_SECONDS_BETWEEN_LOG_LINES = 20.0
_LINE = "{desc}: {n_fmt} of {total_fmt} done after {elapsed}"


class _Bar(tqdm):
    monitor_interval = 0  # its thread would outlive the bar, and local jobs are forks


_Bar.set_lock(threading.RLock())


def progress(steps: Iterable[Step], work: str, total: int | None = None) -> Iterator[Step]:
    """Yield the steps, and show how many are done: as a bar on a terminal, and elsewhere as a line now
    and then. `work` says what is being done, such as "Tuning EASE". The clock runs during a long step too."""
    if not SHOWN:
        yield from steps
        return
    terminal, finished = sys.stderr.isatty(), threading.Event()
    bar = _Bar(
        desc=work,
        total=len(steps) if isinstance(steps, Sized) else total,
        bar_format=_LINE + " |{bar:20}|" if terminal else _LINE,
        delay=DELAY_SECONDS if terminal else math.inf,
        miniters=0,
        leave=False,
    )

    def keep_showing() -> None:
        pause = DELAY_SECONDS
        while not finished.wait(pause):
            if terminal:
                bar.update(0)
            else:
                print(bar, file=sys.stderr, flush=True)
            pause = 1.0 if terminal else _SECONDS_BETWEEN_LOG_LINES

    clock = threading.Thread(target=keep_showing, daemon=True)
    clock.start()
    try:
        for step in steps:
            yield step
            bar.update()
    finally:
        finished.set()
        clock.join()
        bar.close()
