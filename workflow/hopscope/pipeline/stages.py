"""The jobs of the uses: which there are, what each reads, and where its tables lie. It loads no numpy."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Literal, get_args

from hopscope.config.datasets import EdgesDataset
from hopscope.config.parsing import FRESH_HALF, TRAINED_HALF, TRAINING_PART, origin_of
from hopscope.io.store import records
from hopscope.io.store.version import VERSION
from hopscope.models.base import Cost
from hopscope.pipeline import resources
from hopscope.pipeline.plan import CANDIDATE, DATASET, EMBEDDING, SPLIT, Plan, chosen
from hopscope.uses import registry
from hopscope.uses.base import SHARED_TABLES, Sizes, Stage, Use

StepName = Literal["prepare", "measure", "compare"]
# The files of each attribute of a `Dataset`, in the order in which pipeline/stored.py opens them.
_FILES = {
    "network": ["network.npz"],
    "unfiltered": ["unfiltered.npz", "network.npz"],
    "classes": ["network.npz", "classes.npz"],
    "catalogue": ["network.json"],
    "properties": ["properties.parquet"],
    "funnel": ["funnel.parquet"],
    "plays": ["interactions.npz", "plays.npz"],
    "labels": ["labels.parquet"],
    "replicability": ["replicability.json"],
}


@dataclass(frozen=True)
class StageRule:
    """One step of one use, as a rule needs it. Its functions take the rule's wildcards."""

    plan: Plan
    use: Use
    step: StepName

    @property
    def stage(self) -> Stage:
        stages = {"prepare": self.use.preparing, "measure": self.use.measuring, "compare": self.use.comparing}
        return stages[self.step] or Stage()

    @property
    def name(self) -> str:
        return self.stage.rule or f"{self.step}_{self.use.name}"

    @property
    def is_light(self) -> bool:
        return self.step == "compare" and not self.stage.heavy

    @cached_property
    def folder(self) -> str:
        """The folder of a job's tables, under the results."""
        if self.step == "compare":
            return f"outcomes/{{dataset}}/{self.use.name}"
        own = self.stage.folder or self.use.name
        if self.step == "prepare":
            return f"{own}/{{dataset}}"
        return f"{own}/{CANDIDATE}" + ("/{distance}" if self.use.per_distance else "")

    @property
    def log(self) -> str:
        return f"{self.folder}.{self.name}" if self.step == "prepare" else self.folder

    @cached_property
    def outputs(self) -> dict[str, str]:
        names = (*self.use.tables, *SHARED_TABLES) if self.step == "compare" else (*self.stage.parts, "notes")
        return {name: f"{self.plan.results}/{self.folder}/{name}.parquet" for name in names}

    def files(self, **wildcards: Any) -> list[str]:
        return [f"{self._folder_of(wildcards)}/{name}.parquet" for name in self.outputs]

    def inputs(self) -> dict[str, Any]:
        needs = (name for name in self.stage.needs if name in (*_FILES, "queries", "training_size", "fresh"))
        inputs: dict[str, Any] = {
            name: lambda one, name=name: data_files(self.plan, one.dataset, name) for name in needs
        }
        inputs["supplied"] = lambda one: [
            file for source in self._sources(one.dataset).values() for file in self.plan.files(source)
        ]
        if self.step == "measure":
            inputs["embedding"] = self._embedding
            if self.use is not registry.selecting_use():
                inputs["trained_on"] = lambda one: basket_file(self.plan, self._trained_on(one))
            if "fresh" in self.stage.needs:
                inputs["half"] = self._half
                inputs["partial"] = lambda one: self.plan.partial_embeddings(one.dataset)
            if self.use.held_out:
                inputs["train_path"] = self._train_path
            inputs["code"] = lambda one: self.use.code_files(
                self.plan.config.settings_of(self.use, one.dataset), origin_of(one.dataset)
            )
        if self.step == "compare":
            inputs["earlier"] = lambda one: self._earlier_files(one.dataset)
            inputs["noted"] = lambda one: self._noted_files(one.dataset)
        return inputs

    def params(self) -> dict[str, Any]:
        params: dict[str, Any] = {"use": self.use.name, "step": self.step, "revision": self.use.revision()}
        params["settings"] = lambda one: chosen(
            self.plan.config.settings_of(self.use, one.dataset), self.stage.keys
        )
        params["supplied"] = lambda one: [
            (name, len(self.plan.files(source)), chosen(source))
            for name, source in self._sources(one.dataset).items()
        ]
        params["about"] = lambda one: self._about(one.dataset)
        if self.step == "measure":
            params["candidate"] = lambda one: {
                "params": self.plan.point(one.model, one.point).json,
                "method": self.plan.config.models[one.model].method,
            }
        if self.step == "compare":
            params |= {"runs": lambda one: self._runs(one.dataset), "version": VERSION}
        return params

    def cost(self, wildcards: Any) -> Cost:
        dataset = wildcards.dataset
        return self.stage.cost(self._sizes(dataset), self.plan.config.settings_of(self.use, dataset))

    def _folder_of(self, wildcards: dict[str, Any]) -> str:
        return f"{self.plan.results}/{self.folder.format(**wildcards)}"

    def _about(self, dataset: str) -> dict[str, Any]:
        entry = self.plan.config.dataset(dataset)
        about = {
            "nouns": entry.nouns(),
            "context": str(getattr(getattr(entry, "columns", None), "context", None)),
        }
        return about | ({"select_by": self.plan.config.options.select_by} if self.step == "compare" else {})

    def _sources(self, dataset: str) -> dict[str, Any]:
        """The user's further files that the stage needs. `lists` stands for `lists.live` too."""
        block = self.plan.config.dataset(dataset).block_of(self.use)
        return {
            name: source
            for name, source in self.use.sources(block).items()
            if name.partition(".")[0] in self.stage.needs
        }

    def _trained_on(self, wildcards: Any) -> str:
        if self.use.held_out:
            return self.plan.trained_without_holdout(wildcards.dataset, wildcards.model, wildcards.point)
        return wildcards.dataset

    def _train_path(self, wildcards: Any) -> list[str]:
        """The user's file of vectors from the training part, whose age tells which split they are of."""
        params = self.plan.params(self._trained_on(wildcards), wildcards.model, wildcards.point)
        params = params.for_seed(int(wildcards.seed))
        files = params.input_files(wildcards.dataset) if getattr(params, "train_path", None) else {}
        return [file for key, file in files.items() if key.partition(".")[0] in ("path", "users")]

    def _embedding(self, wildcards: Any) -> str:
        names = dict(wildcards.items()) | {"dataset": self._trained_on(wildcards)}
        return f"{self.plan.results}/{EMBEDDING.format(**names)}.npz"

    def _half(self, wildcards: Any) -> list[str]:
        dataset = self.plan.trained_without_fresh(wildcards.dataset, wildcards.model, wildcards.point)
        names = dict(wildcards.items()) | {"dataset": dataset}
        return [f"{self.plan.results}/{EMBEDDING.format(**names)}.npz"] if dataset else []

    def _runs(self, dataset: str) -> list[dict[str, Any]]:
        """Each candidate's `Key`, its folder, and the files of other uses' figures that may select it."""
        options, measuring = self.plan.config.options, StageRule(self.plan, self.use, "measure")
        lenders = [
            StageRule(self.plan, use, "measure")
            for use in self.plan.config.uses_of(origin_of(dataset))
            if use.selects and self.use is registry.selecting_use()
        ]
        runs = []
        for names in self.plan.candidates(dataset):
            if not (self.use.every_seed or names["seed"] == options.first_seed):
                continue
            point = self.plan.point(names["model"], names["point"])
            for distance in options.distances if self.use.per_distance else [None]:
                own = names | {"distance": distance}
                key = {
                    "model": names["model"],
                    "distance": distance,
                    "point": point.label,
                    "params": point.json,
                }
                key |= {"seed": names["seed"], "method": self.plan.config.models[names["model"]].method}
                key |= {
                    "embedding": f"{EMBEDDING.format(**names)}.npz",
                    "details": measuring.folder.format(**own),
                }
                key["seen"] = self.use.held_out and point.params.for_training_part() is None
                # A whole catalogue has no held-out rows of its own, and selects by those of its dataset.
                lent = own | {"dataset": origin_of(dataset)}
                borrowed = [
                    one.folder.format(**lent | ({} if one.use.every_seed else {"seed": options.first_seed}))
                    for one in lenders
                ]
                runs.append({"key": key, "borrowed": [f"{folder}/scores.parquet" for folder in borrowed]})
        return runs

    def _earlier_files(self, dataset: str) -> list[str]:
        """What `compare` reads of the steps before it."""
        results, names = self.plan.results, StageRule(self.plan, self.use, "measure").outputs
        files = StageRule(self.plan, self.use, "prepare").files(dataset=dataset) if self.use.preparing else []
        for run in self._runs(dataset):
            files += [f"{results}/{run['key']['details']}/{name}.parquet" for name in names]
            files += [f"{results}/{path}" for path in run["borrowed"]]
        if not self.use.gets_every_point(self.plan.config.options.select_by):
            files.append(grid_file(self.plan.results, dataset))
        return list(dict.fromkeys(files))

    def _noted_files(self, dataset: str) -> list[str]:
        """The files that hold the notes on reading the dataset and, if the use needs it, on splitting it."""
        split = (
            [f"{self.plan.results}/{SPLIT}/wanted.npz".format(dataset=dataset)] if self.use.held_out else []
        )
        return [*data_files(self.plan, dataset, "catalogue"), *split]

    def _sizes(self, dataset: str) -> Sizes:
        config = self.plan.config
        folder = f"{self.plan.results}/{DATASET}".format(
            dataset=dataset + (TRAINING_PART if self.use.held_out else "")
        )
        size, counts = (
            resources.network_size(f"{folder}/network.json"),
            records.load(f"{folder}/baskets.json"),
        )
        classes = config.proximity_settings(dataset)
        return Sizes(
            *size,
            targets=classes.target_count(size.nodes),
            target_rows=classes.row_count(size.nodes),
            items=counts.get("items", size.nodes),
            baskets=counts.get("baskets", size.nodes),
            rows=counts.get("rows", 2 * size.edges),
            loading=resources.loading(self.plan.files(config.dataset(dataset))),
            threads=resources.threads_for(size),
            candidates=len(config.models_of(dataset)) * len(config.options.distances),
            fresh=config.tests_fresh(dataset),
        )


def stage_rules(plan: Plan) -> list[StageRule]:
    steps = product(get_args(StepName), registry.uses().values())
    return [StageRule(plan, use, step) for step, use in steps if step != "prepare" or use.preparing]


def outcome_folders(plan: Plan) -> dict[str, dict[str, str]]:
    """The folder of each outcome that the config asks for, under the results, by dataset and use."""
    return {
        dataset: {
            use.name: StageRule(plan, use, "compare").folder.format(dataset=dataset)
            for use in plan.config.uses_of(dataset)
        }
        for dataset in plan.config.datasets
    }


def outcome_files(plan: Plan) -> list[str]:
    rules = (
        (StageRule(plan, use, "compare"), name)
        for name in plan.config.datasets
        for use in plan.config.uses_of(name)
    )
    return [file for rule, dataset in rules for file in rule.files(dataset=dataset)]


def gathered_tables(plan: Plan) -> dict[str, str]:
    """The tables of all datasets together, by their stem."""
    uses = {use.name: use for dataset in plan.config.datasets for use in plan.config.uses_of(dataset)}
    stems = (*SHARED_TABLES, *(stem for use in uses.values() for stem in use.tables.values()))
    return {stem: f"{plan.results}/{stem}.parquet" for stem in stems}


def grid_file(results: str, dataset: str) -> str:
    """The table that says which of a dataset's grid points were selected."""
    return f"{results}/outcomes/{dataset}/{registry.selecting_use().name}/grid.parquet"


def basket_file(plan: Plan, dataset: str) -> list[str]:
    """The baskets that a dataset's network was counted from. A ready graph has none."""
    is_graph = isinstance(plan.config.dataset(dataset), EdgesDataset)
    return [] if is_graph else [f"{plan.results}/{DATASET.format(dataset=dataset)}/baskets.npz"]


def data_files(plan: Plan, dataset: str, part: str) -> list[str]:
    folder = f"{plan.results}/{DATASET}".format(dataset=dataset)
    if part == "training_size":
        return [f"{folder}{TRAINING_PART}/network.json"]
    if part == "replicability" and not basket_file(plan, dataset):
        return []
    if part == "fresh":
        files = [f"{folder}/replicability.json", f"{folder}{TRAINED_HALF}/network.npz"]
        return (
            [*files, *data_files(plan, dataset + FRESH_HALF, "classes")]
            if plan.config.tests_fresh(dataset)
            else []
        )
    if part != "queries":
        return [f"{folder}/{name}" for name in _FILES[part]]
    split = f"{plan.results}/{SPLIT}".format(dataset=dataset)
    if isinstance(plan.config.datasets[dataset], EdgesDataset):
        return [f"{folder}{TRAINING_PART}/network.npz", f"{split}/wanted.npz"]
    return [f"{folder}{TRAINING_PART}/baskets.npz", f"{split}/given.npz", f"{split}/wanted.npz"]
