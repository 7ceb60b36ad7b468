# The quick example: every model family on 300 news stories that come with gensim.
# Paths are relative to the folder that you run in. docs/config.md lists every key.
results: results
seeds: [0] # left out, a model that varies much with its seed gets three
distances: [cosine] # also: euclidean, dot

datasets:
  news:
    kind: text # also: baskets, playlists, sessions, edges
    path: builtin:news
    holdout: {share: 0.2} # tests recommending, by time if the rows have times; or path: test.csv
    diversity: true # of each user, or here of each sentence

  # Your own playlists, one row per playlist and item:
  # mine:
  #   kind: playlists
  #   path: playlists.csv
  #   columns: {playlist: playlist, item: artist}
  #   holdout: true

# The walks and SDNE's training are short, to be quick.
# `dimensions` is 128 unless you set it, and cannot exceed the number of nodes.
models:
  svd:
    method: svd
    grid: {dimensions: [32, 128]}
  deepwalk:
    method: deepwalk
    walk_length: 20
    grid: {window: [2, 10]}
  node2vec:
    method: node2vec
    walk_length: 20
    grid: {q: [0.25, 4]}
    search: one-at-a-time # or: full
  sdne:
    method: sdne
    epochs: 20
  deepwalk_mf:
    method: deepwalk_mf
    grid: {objective: [negative, softmax]}
  als:
    method: als
    dimensions: 32
  spectral:
    method: spectral
  random:
    method: random

  # Vectors from elsewhere, or a function of your own:
  # theirs: {method: file, path: vectors.emb}
  # ours: {method: python, function: "my_module:embed"}
