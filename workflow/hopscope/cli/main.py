"""The entry point. Results go to standard output; notes and errors go to standard error."""

import os
import re
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence

from hopscope.cli.parser import COMMANDS, overview_parser, parse_command
from hopscope.core.errors import InputError
from hopscope.core.garbage import collect_rarely
from hopscope.core.notes import listening


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    collect_rarely()
    try:
        return _dispatch(words)
    except InputError as error:
        print(f"hopscope: {error}", file=sys.stderr)
    except BrokenPipeError:  # as under `| head`; the redirect keeps Python's last flush quiet
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"hopscope: {error}", file=sys.stderr)
    except MemoryError:
        print("hopscope: out of memory. Sample fewer nodes with --targets.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


def _dispatch(words: list[str]) -> int:
    if words[:1] == ["run"] and words[1:] not in (["-h"], ["--help"]):
        from hopscope.cli.commands.run import run

        run(words[1:])  # argparse would take a flag's value for CONFIG
    if words and words[0] in COMMANDS:
        with listening(lambda note: print(f"note: {note}", file=sys.stderr)):
            return _run(parse_command(*words), words)
    parser = overview_parser()
    if parser.parse_args(words).version:
        from importlib.metadata import version

        print(f"hopscope {version('hopscope')}")
        return 0
    parser.print_help(sys.stderr)
    return 2


def _run(arguments: Namespace, words: list[str]) -> int:
    os.environ["HOPSCOPE_COMMAND"] = shlex.join(["hopscope", *words])  # for the report
    try:
        if page := vars(arguments).get("report"):
            _require_page(page)
        return arguments.run(arguments) or 0
    except InputError as error:
        raise InputError(_with_flags(str(error), arguments)) from None
    finally:
        del os.environ["HOPSCOPE_COMMAND"]


def _require_page(path: str) -> None:
    from hopscope.io.store.owned import require_replaceable_page

    if not path.lower().endswith((".html", ".htm")):
        raise InputError(f"--report: {path} should end in .html.")
    require_replaceable_page(path)


def _with_flags(message: str, arguments: Namespace) -> str:
    """The message with the command's flags for the keywords that it names."""

    def as_flag(found: re.Match[str]) -> str:
        flag = f"--{(found[1] or found[2]).replace('_', '-')}"
        return flag if flag in arguments.flags else found[0]

    # "`header` (--header)" is for both a config and a command.
    return re.sub(r"`(\w+)`(?: \(--[\w-]+\))?(?! \(--)|^(\w+)(?=: )", as_flag, message)
