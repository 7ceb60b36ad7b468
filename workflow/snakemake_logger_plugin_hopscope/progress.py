"""A progress bar in place of Snakemake's account of each job, which its log keeps."""

import sys
import threading
import time
from collections import Counter
from typing import Any

_BAR = "{n_fmt}/{total_fmt} jobs |{bar:20}| {elapsed}  {desc}"
_SECONDS_PER_LINE = 60  # where there is no terminal to draw on


class Progress:
    """It shows nothing until it is opened."""

    def __init__(self) -> None:
        self._running: dict[int, str] = {}
        self._bar: Any = None
        self._closed, self._last_line = threading.Event(), time.monotonic()

    def open(self, total: int) -> None:
        from tqdm import tqdm

        self._bar = tqdm(total=total, bar_format=_BAR, leave=False, dynamic_ncols=True, disable=None)
        if not self._bar.disable:
            threading.Thread(target=self._keep_time, daemon=True).start()

    def start(self, job: Any) -> None:
        subject = (job.wildcards.get(key) for key in ("dataset", "model"))
        self._running[job.jobid] = " ".join(filter(None, [job.rule_name, *subject]))
        self._draw()

    def end(self, number: int) -> str | None:
        return self._running.pop(number, None)

    def advance(self, done: int, total: int) -> None:
        if self._bar is None:
            return
        if not self._bar.disable:
            self._bar.n, self._bar.total = done, total
            self._draw()
            return
        is_due = time.monotonic() - self._last_line > _SECONDS_PER_LINE
        if is_due and 10 * self._bar.n // total < 10 * done // total < 10:
            self._bar.n, self._last_line = done, time.monotonic()
            print(f"{done} of {total} jobs are done.", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.clear()

    def close(self) -> None:
        self._closed.set()
        if self._bar is not None:
            with self._bar.get_lock():
                self._bar.close()

    def _keep_time(self) -> None:
        while not self._closed.wait(1):
            self._draw()

    def _draw(self) -> None:
        if self._bar is not None:
            jobs = Counter(list(self._running.values()))
            with self._bar.get_lock():
                self._bar.set_description_str(
                    ", ".join(job + (f" ×{n}" if n > 1 else "") for job, n in jobs.items())
                )
