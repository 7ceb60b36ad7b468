# Every family of graph models on six public networks, with one ranking across them for each use.
# To rank a method of your own, add one line under `models` and run again: only that method is trained.
# Each address is pinned to a commit and checked by its checksum, and each dataset has its owner's terms.
# The checksums were tested on copies of the files, but the addresses themselves were not tried.
results: results/benchmark
targets: 2000 # distances are read from a sample of the nodes

datasets:
  ppi: # 3,890 proteins and 50 biological states (Grover and Leskovec)
    kind: edges
    url: https://raw.githubusercontent.com/THUDM/ProNE/873630a5943f3eba8f4bbc9751fdf16af98d2171/data/PPI.ungraph
    checksum: sha256:853faf8f8f9705d0ccf2f12db80277cc779ccef04ba6a8703671138dca76796a
    labels:
      url: https://raw.githubusercontent.com/THUDM/ProNE/873630a5943f3eba8f4bbc9751fdf16af98d2171/data/PPI.cmty
      checksum: sha256:d57a61e7cc5c46acafdd370c5126a2a5c57cb23f1a84ed1d0877f20149c90637
      format: lines
    classification: true
    holdout: true
  blogcatalog: # 10,312 bloggers and 39 interests (Tang and Liu)
    kind: edges
    url: &blogcatalog https://raw.githubusercontent.com/phanein/deepwalk/6e6dff245e4692e9bea47e9017c1034e51afbf29/example_graphs/blogcatalog.mat
    checksum: &blogcatalog_sum sha256:d4f4fb89ce1ccd4b7e2a183386c000773cc9362cc61f1be5b246a6d9c259da8f
    labels: {url: *blogcatalog, checksum: *blogcatalog_sum}
    classification: true
    holdout: true
  lastfm: # 7,624 listeners and their country (Rozemberczki and Sarkar)
    kind: edges
    url: https://raw.githubusercontent.com/benedekrozemberczki/karateclub/cb46a91df8dcbeb2570debcf6a9d0c518107a2de/dataset/node_level/lastfm/edges.csv
    checksum: sha256:4a6f555d2ccbbbaf1aa4f46b10b0e612aa515730a513d3e1ac951e1e4dcd733c
    labels:
      url: https://raw.githubusercontent.com/benedekrozemberczki/karateclub/cb46a91df8dcbeb2570debcf6a9d0c518107a2de/dataset/node_level/lastfm/target.csv
      checksum: sha256:91f19215f6eca8321feec038bd32900cf13fd4f7e041a9976cf202807c72ac16
    classification: true
    holdout: true
  twitch: # 7,126 streamers and whether they use explicit language (Rozemberczki, Allen and Sarkar)
    kind: edges
    url: https://raw.githubusercontent.com/benedekrozemberczki/karateclub/cb46a91df8dcbeb2570debcf6a9d0c518107a2de/dataset/node_level/twitch/edges.csv
    checksum: sha256:90ab33e0426913171302dee0bdac35322596f07bee7431aeabaca648bdda7245
    labels:
      url: https://raw.githubusercontent.com/benedekrozemberczki/karateclub/cb46a91df8dcbeb2570debcf6a9d0c518107a2de/dataset/node_level/twitch/target.csv
      checksum: sha256:635c3aedd9865b48baa27aae4f5bc54b913100aee026589ec3a7bb4dcfcc8b44
    classification: true
    holdout: true
  facebook: # 22,470 pages and their kind (Rozemberczki, Allen and Sarkar)
    kind: edges
    url: https://raw.githubusercontent.com/benedekrozemberczki/karateclub/cb46a91df8dcbeb2570debcf6a9d0c518107a2de/dataset/node_level/facebook/edges.csv
    checksum: sha256:7c50d8f02a75cc0829577814a1fc14535164daa38d79c3612340c9e9cdbd4022
    labels:
      url: https://raw.githubusercontent.com/benedekrozemberczki/karateclub/cb46a91df8dcbeb2570debcf6a9d0c518107a2de/dataset/node_level/facebook/target.csv
      checksum: sha256:95987f6c9246f461511673041c88aa20cbd8596bc52b9688fdaab7bd5a720000
    classification: true
    holdout: true
  politician: # 5,908 politicians' pages, without labels (Rozemberczki, Davies, Sarkar and Sutton)
    kind: edges
    url: https://raw.githubusercontent.com/benedekrozemberczki/GEMSEC/0938a6c2366f9d389b3a1af5650c258db5fe5551/data/politician_edges.csv
    checksum: sha256:f84fdc8d00cf84c1b89149b6c86a4383021794f8bac4bce73b04f295ece72476
    holdout: true

# Each model has 128 dimensions. `sdne` takes most of the time, so leave it out for a first look.
# `als`, `item2vec` and `pure_svd` train on baskets, which these networks do not have.
models:
  svd: {method: svd}
  spectral: {method: spectral}
  deepwalk: {method: deepwalk, epochs: 5}
  node2vec: {method: node2vec, epochs: 5, q: 4}
  deepwalk_mf: {method: deepwalk_mf}
  prone: {method: prone}
  fastrp: {method: fastrp}
  sdne: {method: sdne, epochs: 20}
  random: {method: random}
  # mine: {method: python, function: "my_module:embed"}
