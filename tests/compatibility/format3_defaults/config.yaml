results: stored
bootstrap: 20
datasets:
  lists: {kind: playlists, path: playlists.csv, degree_filter: false, holdout: {baselines: {popularity: {}}}}
  ring: {kind: edges, path: edges.csv, holdout: {baselines: {popularity: {}}}}
models:
  als: {method: als, dimensions: 4, datasets: [lists]}
  walks: {method: deepwalk, dimensions: 4, walks_per_node: 2, walk_length: 10, grid: {window: [2, 3]}}
  svd: {method: svd, dimensions: 4}
