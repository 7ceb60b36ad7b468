"""The garbage collector's settings in a process that hopscope owns. The library never touches them."""

import atexit
import gc


def collect_rarely() -> None:
    """Make full searches for garbage rare: imports and planning leave many objects, and next to none."""
    gc.set_threshold(*gc.get_threshold()[:2], 1000)
    atexit.register(gc.freeze)  # spares the last search
