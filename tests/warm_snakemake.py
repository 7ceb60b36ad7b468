"""Snakemake as forks of one process, since importing it is four fifths of a small dry run.

Each line of input asks for a run, and each line of output is an exit status. Nothing of hopscope is imported
before the fork, so a run uses the library beside its Snakefile.
"""

import atexit
import gc
import json
import os
import sys

from snakemake import cli


def run(words, folder, environment, outputs):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = [folder, *filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))]
    for descriptor, path in enumerate([os.devnull, *outputs]):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND), descriptor)
    sys.argv[1:] = words
    try:
        cli.main(words)
    except SystemExit as ending:
        atexit._run_exitfuncs()
        sys.stdout.flush()
        os._exit(ending.code)


if __name__ == "__main__":
    cli.get_argument_parser()  # it imports the plugins
    gc.freeze()
    for request in sys.stdin:
        if (child := os.fork()) == 0:
            run(*json.loads(request))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
