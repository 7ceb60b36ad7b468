"""What the tests of each browser share."""

import os
import re
import shutil
import subprocess

import pytest


def needed(*programs):
    found = next(filter(None, map(shutil.which, programs)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {programs[0]} on PATH")
    return found


def not_printed(pdf, texts):
    """Those of the texts that the PDF lacks."""

    def letters(words):
        return re.sub(r"[^A-Za-z0-9]", "", words.replace("ﬁ", "fi").replace("ﬀ", "ff").replace("ﬂ", "fl"))

    printed = letters(subprocess.check_output([needed("pdftotext"), "-raw", pdf, "-"], text=True))
    return [text for text in texts if letters(text) not in printed]
