"""The columns that a dataset's `holdout` adds to the scores. Each has one value for all orders."""

from hopscope.measures.base import Metric

NEEDS = "holdout"
REVISION = 3
COLUMNS = (
    Metric(
        "ndcg",
        "NDCG",
        "how high held-out items rank, with the tuned prior",
        higher_is_better=True,
        requires=NEEDS,
    ),
    Metric(
        "recall",
        "Recall",
        "the share of held-out items that are offered",
        higher_is_better=True,
        requires=NEEDS,
    ),
)
