"""An export in words."""

import textwrap
from pathlib import Path

from hopscope.core.ids import counted
from hopscope.core.nouns import Nouns
from hopscope.core.words import count, one_line
from hopscope.report.markup import TERMINAL_WIDTH
from hopscope.uses.recommending.words import TWO_SIDED_NOUNS, way
from hopscope.uses.serving.exported import Exported

_ALIGNED = 0.5  # a mean cosine


def export_text(found: Exported, nouns: Nouns, folder: Path | None) -> str:
    """What to do with an export, in memory or in a `folder`."""
    nouns = TWO_SIDED_NOUNS if found.queries.two_sided else nouns
    points, item, basket = found.points, nouns.item, nouns.basket
    items, queries = "`index`" if found.recipe else "`items`", "`queries`"
    if folder:
        items = str(folder / ("index.faiss" if found.recipe else "items.parquet"))
        queries = str(folder / "queries.parquet")
    given = f"each {basket}'s own {item}s"
    if found.queries.graph:
        given = f"each node and its {'targets' if found.queries.directed else 'neighbours'}"
    lines = [
        f"Serve {items} by inner product, and search it with {queries}."
        + ("" if found.queries.repeats else f" Drop {given} from the results."),
        f"That ranks {count(points.offerable.sum())} {item}s for {count(points.answerable.sum())} {basket}s "
        f"{way(found.settings, nouns)}.",
    ]
    for has_vector, noun in ((points.offerable, item), (points.answerable, basket)):
        if lacking := int((~has_vector).sum()):
            lines.append(f"{counted(lacking, f'{noun} is', f'{noun}s are')} left out for lack of a vector.")
    if alignment := found.alignment:
        lines.append(
            f"The vectors were turned onto the earlier ones. Over {count(alignment.shared)} shared {item}s, "
            f"the mean cosine between the two is now {alignment.agreement.turned:.2f}."
        )
        if alignment.agreement.turned < _ALIGNED:
            lines.insert(1, "Beware: the two models differ too much to mix. Rebuild what stored the earlier.")
    if folder:
        rows = f" The ids of the index's rows are in {folder / 'items.parquet'}." if found.recipe else ""
        lines.append(f"{folder / 'query.json'} says how to make a new {basket}'s query.{rows}")
    text = "\n".join(textwrap.fill(one_line(line), TERMINAL_WIDTH, break_on_hyphens=False) for line in lines)
    return f"{text}\n\nBefore you export a retrained model, compare the two with `hopscope check`."
