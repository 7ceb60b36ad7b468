# The study of docs/study.md: eleven models on twelve real networks of the reference data in ../shared.
# Every model and baseline has its defaults, except for SDNE's epochs and the large form of deepwalk_mf.
results: results/study
targets: 2000 # distances are read from a sample of the nodes

datasets:
  # Networks of co-occurrence, weighted by PMI as in the paper.
  radio:
    kind: playlists
    path: ../shared/data/radio/playlists.csv.gz
    columns: {playlist: playlist, item: artist}
    labels: {path: ../shared/data/radio/artists.csv, columns: {item: artist, group: genre}}
    classification: true
    diversity: true
    holdout: true
  movies:
    kind: baskets
    path: ../shared/data/movietweetings/ratings.dat
    separator: "::"
    header: false
    columns: {basket: 0, item: 1, time: 3}
    labels:
      path: ../shared/data/movietweetings/movies.dat
      separator: "::"
      header: false
      columns: {item: 0, group: 2}
    classification: true
    diversity: true
    holdout: true
  movielens:
    kind: sessions
    path: ../shared/data/movielens/ratings.csv
    columns: {user: userId, time: timestamp, item: movieId}
    max_items: 40 # longer sessions are lists of films seen long before
    labels:
      path: ../shared/data/movielens/movies.csv
      columns: {item: movieId, group: genres}
      missing: ["(no genres listed)"]
    classification: true
    diversity: true
    holdout: true
  citeulike:
    kind: baskets
    path: ../shared/data/citeulike/train.csv.gz
    columns: {basket: user, item: article}
    min_count: 1 # ten articles a reader make few pairs twice
    diversity: true
    holdout: {path: ../shared/data/citeulike/test.csv.gz}

  # Graphs that come with their edges.
  airports: {kind: edges, path: ../shared/data/formats/europe-airports.edgelist, holdout: true}
  asoiaf: {kind: edges, path: ../shared/data/formats/asoiaf-all-edges.csv, holdout: true}
  politician: {kind: edges, path: ../shared/data/formats/politician_edges.csv, holdout: true}
  gnutella: {kind: edges, path: ../shared/data/formats/p2p-Gnutella08.edgelist, directed: true, holdout: true}
  ppi:
    kind: edges
    path: ../shared/data/labelled/PPI.ungraph
    labels: {path: ../shared/data/labelled/PPI.cmty}
    classification: true
    holdout: true
  twitch:
    kind: edges
    path: ../shared/data/labelled/twitch_edges.csv
    labels: {path: ../shared/data/labelled/twitch_target.csv}
    classification: true
    holdout: true
  lastfm:
    kind: edges
    path: ../shared/data/labelled/lastfm_edges.csv
    labels: {path: ../shared/data/labelled/lastfm_target.csv}
    classification: true
    holdout: true
  blogcatalog:
    kind: edges
    path: ../shared/data/formats/blogcatalog.mat
    labels: {path: ../shared/data/formats/blogcatalog.mat}
    classification: true
    holdout: true

models:
  svd: {method: svd}
  spectral: {method: spectral}
  deepwalk: {method: deepwalk}
  node2vec: {method: node2vec, q: 4}
  deepwalk_mf: {method: deepwalk_mf, form: approximate}
  prone: {method: prone}
  fastrp: {method: fastrp}
  random: {method: random}
  # SDNE's time grows with the square of the nodes, and the last two need baskets.
  sdne: {method: sdne, epochs: 20, datasets: [radio, movies, movielens, airports, asoiaf, ppi]}
  als: {method: als, datasets: &baskets [radio, movies, movielens, citeulike]}
  graph_filter: {method: graph_filter, datasets: *baskets}
