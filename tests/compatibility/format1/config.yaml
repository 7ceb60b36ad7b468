format_version: 1
results: .
bootstrap: 20
datasets:
  ring: {kind: baskets, path: baskets.csv, degree_filter: false}
models:
  svd: {method: svd, dimensions: 5}
