import threading
import time

from hopscope.core import progress


def test_quick_work_shows_nothing_and_leaves_no_thread(capsys):
    before = threading.active_count()
    assert list(progress.progress(range(3), "Counting")) == [0, 1, 2]
    assert (capsys.readouterr().err, threading.active_count()) == ("", before)


def test_a_log_gets_a_line_in_the_middle_of_one_long_step(capsys, monkeypatch):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0.01)
    shown, deadline = "", time.monotonic() + 30
    for _ in progress.progress(["only"], "Inverting"):
        while not shown.endswith("\n") and time.monotonic() < deadline:
            time.sleep(0.01)
            shown += capsys.readouterr().err
    assert shown.startswith("Inverting: 0 of 1 done after 00:")
