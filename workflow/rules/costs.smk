def asks_for(cost):
    """`cost` is a Cost, or a function of the wildcards that gives one."""
    estimate = cost if callable(cost) else lambda wildcards: cost
    return {
        "mem_mb": lambda wildcards, attempt: needs.megabytes(estimate(wildcards), attempt),
        "runtime": lambda wildcards, attempt: needs.minutes(estimate(wildcards), attempt),
    }


def rows_of(dataset):
    return plan.config.proximity_settings(dataset).row_count(size_of(dataset).nodes)


def input_cost(wildcards):
    return needs.loading(plan.files(dataset_of(wildcards)))


def network_cost(wildcards):
    if is_graph(wildcards):
        return input_cost(wildcards)
    return needs.counting(records.load(basket_files(wildcards)[-1]).get("pair_occurrences", 0))


def halves_cost(wildcards):
    rows = input_cost(wildcards)
    return Cost(rows.megabytes + 800, 4 * rows.seconds + 120)  # the pairs of a sample of the items


def classes_cost(wildcards):
    return needs.pair_classes(size_of(wildcards.dataset), rows_of(wildcards.dataset))


def export_cost(wildcards):
    return needs.exporting(size_of(wildcards.dataset), len(plan.config.models))


def summary_cost(wildcards):
    candidates = sum(targets_of(dataset) * len(plan.config.models_of(dataset)) for dataset in DATASETS)
    rows = [needs.loading(plan.files(plan.config.datasets[name])) for name in DATASETS]
    return Cost(*map(sum, zip(needs.summarising(candidates * len(plan.config.options.distances)), *rows)))


def threads_by_size(wildcards):
    return needs.threads_for(size_of(wildcards.dataset))
