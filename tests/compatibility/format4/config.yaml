format_version: 4
results: stored
bootstrap: 20
export: true
datasets:
  ring:
    kind: baskets
    path: baskets.csv
    labels: {path: labels.csv}
    holdout: {share: 0.9, k: 5, baselines: {popularity: {}}, user_factors: true}
    diversity: true
    classification: true
models:
  als: {method: als, dimensions: 5, regularization: 1}
