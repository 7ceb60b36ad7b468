"""`hopscope export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from hopscope.cli.flags import add_flags
from hopscope.cli.loading import load_interactions
from hopscope.cli.one_model import add_model_flags, input_files, load_model, serving_settings
from hopscope.cli.serving import load_catalogue
from hopscope.measures.retrieval.settings import RetrievalSettings
from hopscope.uses.serving.recipes import load_faiss
from hopscope.uses.serving.settings import ExportSettings
from hopscope.uses.serving.steps import export_vectors, require_export_folder, save_export, serving_queries
from hopscope.uses.serving.wording import export_text

USAGE = "TRAIN VECTORS FOLDER [--users FILE] [--query Q] [--distance D] [--prior W] [--top K] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="The rows of basket and item that were trained on.")
    parser.add_argument("vectors", metavar="VECTORS", help="The item vectors.")
    parser.add_argument("folder", metavar="FOLDER", help="A new folder, or an earlier export to replace.")
    parser.add_argument(
        "--given", metavar="FILE", help="Baskets to make queries for. (default: those of TRAIN)"
    )
    add_flags(parser.add_argument_group("the ranking"), ExportSettings)
    add_model_flags(parser)


def run(arguments: Namespace) -> None:
    settings = serving_settings(ExportSettings, arguments)
    require_export_folder(arguments.folder, input_files(arguments))
    if settings.recipe:
        load_faiss()
    train, towers, nouns = load_model(arguments)
    starts = load_interactions(arguments, arguments.given) if arguments.given else None
    queries = serving_queries(
        train, starts, catalogue=load_catalogue(arguments), repeats=bool(arguments.repeats)
    )
    found = export_vectors(queries, *towers, settings, settings.recipe)
    top = found.top(RetrievalSettings(k=settings.top)) if settings.top else None
    save_export(arguments.folder, found, top)
    print(export_text(found, nouns, Path(arguments.folder), settings.top))
