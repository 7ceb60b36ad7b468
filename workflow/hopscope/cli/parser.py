"""The command line's grammar. It imports the standard library only, so that --help is quick."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction

_DISTANCES = ("cosine", "euclidean", "dot")


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="hopscope", description="Measure what the distances in a node embedding mean."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, usage: str, *, add_help: bool = True) -> ArgumentParser:
        # No abbreviations: one that works today would break when a flag is added.
        return commands.add_parser(
            name,
            help=summary,
            description=summary,
            usage=f"%(prog)s {usage}",
            prog=f"hopscope {name}",
            allow_abbrev=False,
            add_help=add_help,
        )

    score = command("score", "Score and compare embeddings of a graph.", "GRAPH VECTORS... [options]")
    _add_graph(score)
    score.add_argument(
        "vectors", nargs="+", metavar="VECTORS", help="word2vec, CSV, parquet, npy or npz files"
    )
    score.add_argument(
        "--distance",
        action="append",
        choices=_DISTANCES,
        default=SUPPRESS,
        help="repeat for several (default: cosine)",
    )
    score.add_argument("--format", choices=("table", "csv", "json"), default="table")
    score.add_argument("--report", metavar="FILE", help="also write a self-contained HTML report")
    method = score.add_argument_group("the score", argument_default=SUPPRESS)
    method.add_argument(
        "--min-neighbours",
        type=int,
        metavar="N",
        help="per node and class (default: over 0.5%% of the nodes)",
    )
    method.add_argument("--permutations", type=int, metavar="N", help="for the chance level (default: 3)")
    method.add_argument(
        "--bootstrap", type=int, metavar="N", help="resamples for the interval (default: 200)"
    )
    method.add_argument("--control", choices=("outside-order", "unconnected"), help="the pairs of W0")
    method.add_argument(
        "--null-model", choices=("all-pairs", "per-node"), help="what attraction is relative to"
    )
    _add_shared_options(score)

    explain = command(
        "explain",
        "Say what a pair's distance means, or list a node's nearest nodes.",
        "GRAPH VECTORS NODE [OTHER] [options]",
    )
    _add_graph(explain)
    explain.add_argument(
        "vectors", nargs=1, metavar="VECTORS", help="a word2vec, CSV, parquet, npy or npz file"
    )
    explain.add_argument("node", metavar="NODE", help="an id or a name")
    explain.add_argument("other", metavar="OTHER", nargs="?", help="an id or a name")
    explain.add_argument("--distance", choices=_DISTANCES, default="cosine")
    explain.add_argument(
        "--top", type=int, default=10, metavar="N", help="how many nodes to list (default: 10)"
    )
    _add_shared_options(explain)

    init = command("init", "Write a commented config.yaml and the cluster profiles.", "[FOLDER]")
    init.add_argument("folder", nargs="?", default=".", metavar="FOLDER")
    run = command("run", "Run the workflow in this folder.", "[CONFIG] [Snakemake's flags]")
    run.add_argument("config", nargs="?", metavar="CONFIG", help="comes first (default: config.yaml)")
    return parser


def _add_graph(parser: ArgumentParser) -> None:
    parser.add_argument(
        "graph", metavar="GRAPH", help="an edge list, GraphML, GML, Matrix Market, .mat or npz file"
    )


def _add_shared_options(parser: ArgumentParser) -> None:
    classes = parser.add_argument_group("the classes", argument_default=SUPPRESS)
    classes.add_argument(
        "--targets",
        metavar="N",
        help="a number of nodes to sample, or all (default: all up to 65,000 nodes, then 2,000)",
    )
    classes.add_argument("--exclusive", action="store_true", help="leave directly linked pairs out of H")
    classes.add_argument("--seed", type=int, help="for every sample (default: 0)")

    graph = parser.add_argument_group("reading the graph (a column is a name, or a position from 0)")
    for end in ("source", "target"):
        graph.add_argument(f"--{end}", type=_column, metavar="COLUMN")
    graph.add_argument("--weight", type=_column, metavar="COLUMN", help="or none")
    graph.add_argument(
        "--repeated", choices=("max", "sum"), default="max", help="the weight of an edge listed twice"
    )
    graph.add_argument("--separator", metavar="TEXT", help="also tab or whitespace")
    graph.add_argument("--header", action=BooleanOptionalAction)
    graph.add_argument(
        "--quoting", action=BooleanOptionalAction, help="whether quotation marks enclose fields"
    )
    graph.add_argument("--sheet", type=_column, help="of a workbook")

    vectors = parser.add_argument_group("reading the vectors")
    vectors.add_argument("--ids", metavar="FILE", help="one id a line, for vectors without ids")
    vectors.add_argument("--id-column", type=_column, metavar="COLUMN", help="or none")
    vectors.add_argument("--vector-separator", metavar="TEXT")
    vectors.add_argument("--vector-header", action=BooleanOptionalAction)
    vectors.add_argument("--allow-missing", action="store_true", help="score the nodes that have a vector")

    files = parser.add_argument_group("other reading options")
    files.add_argument("--encoding", default="utf-8", help="of every text file (default: utf-8)")
    files.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark, . or ,")
    files.add_argument(
        "--labels", metavar="FILE", help="a table with a header: ids first, then display names"
    )


def _column(text: str) -> int | str:
    return int(text) if text.isdecimal() else text
