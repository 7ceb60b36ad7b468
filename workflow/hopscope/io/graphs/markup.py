"""GraphML and GML, as a NetworkX graph and the names of its nodes."""

import io
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from hopscope.core.errors import InputError
from hopscope.io.files import open_bytes, parsing, text_blocks


def read_graphml(path: Path) -> tuple[Any, list[object] | None]:
    import networkx as nx

    with open_bytes(path) as stream, parsing(path, "GraphML"):
        graph = nx.read_graphml(io.BytesIO(_flattened(stream.read(), path)), force_multigraph=True)
    # igraph numbers the nodes n0, n1, ... and keeps their own names in an attribute.
    numbered = list(graph) == [f"n{index}" for index in range(len(graph))]
    return graph, _distinct_attribute(graph, "name") if numbered else None


def _flattened(document: bytes, path: Path) -> bytes:
    """The document with all its graphs as one. NetworkX skips nested graphs, and all after the first."""
    if len(re.findall(rb"<(?:\w+:)?graph[\s>]", document)) == 1:
        return document
    root = ElementTree.fromstring(document)
    graphs = root.findall("{*}graph")
    if len(graphs) != 1:
        raise InputError(f"{path} holds {len(graphs)} graphs. Save the one to score in a file of its own.")
    for owner in graphs[0].findall(".//{*}graph/.."):
        owner.attrib.pop("yfiles.foldertype", None)
        for inner in owner.findall("{*}graph"):
            owner.remove(inner)
            graphs[0].extend(
                part for tag in ("node", "edge", "hyperedge") for part in inner.findall("{*}" + tag)
            )
    return ElementTree.tostring(root)


def read_gml(path: Path, encoding: str) -> tuple[Any, list[object] | None]:
    import networkx as nx

    text = "".join(text_blocks(path, encoding))
    # NetworkX refuses an edge that is listed twice unless the file calls itself a multigraph.
    if not re.search(r"\bmultigraph\s+1", text):
        text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
    with parsing(path, "GML"):
        graph = nx.parse_gml(text.split("\n"), label=None)
    return graph, _distinct_attribute(graph, "label") or _distinct_attribute(graph, "name")


def _distinct_attribute(graph: Any, name: str) -> list[object] | None:
    values = [value for _, value in graph.nodes(data=name)]
    return values if None not in values and len(set(map(str, values))) == len(values) else None
