# The study of Shakespeare and Roth (arXiv 2401.08236), on public stand-ins for their private Deezer data.
# The addresses are untested. Each dataset has its owner's terms. Plan for a cluster, or for a day or more.
results: results/paper
fresh: false # the paper scores each model on the network that it trained on
select_by: I
seeds: [0]

datasets:
  # For DeezerPL: the Spotify playlists of Pichl, Zangerle and Specht (2015).
  playlists:
    kind: playlists
    # With no `checksum`, only the zip's own CRC vouches for it. The record's page lists an md5 to add here.
    url: https://zenodo.org/record/2594557/files/spotify_playlists.zip
    member: spotify_dataset.csv
    # Every field is quoted and titles hold stray quotation marks, so the file is split at ",".
    # Its header is spaced otherwise and is skipped as a title, so the first row is given up in its place.
    separator: '","'
    quoting: false
    header: true
    columns: {playlist: [0, 3], item: 1, time: none} # user and playlist name; artist
    max_length_sigmas: 2
    min_items: 10
    sample: 5000
    min_count: 2

  # For DeezerSess: Celma's Last.fm 1K. It has no durations, so skips cannot be dropped.
  listening:
    kind: sessions
    url: https://zenodo.org/records/6090214/files/lastfm-dataset-1K.tar.gz
    checksum: md5:a79a6808f54f73354789a9fb02cb1e41
    member: userid-timestamp-artid-artname-traid-traname.tsv
    separator: tab
    quoting: false
    header: false
    columns: {user: 0, time: 1, item: 3}
    max_pause_minutes: 20
    min_items: 2
    min_sessions: 51
    named_items_only: true

models:
  svd: {method: svd, dimensions: 128}
  sdne_p: {method: sdne, dimensions: 128, epochs: 100, alpha: 0.01}
  sdne_s: {method: sdne, dimensions: 128, epochs: 100, alpha: 0.5}
  deepwalk:
    method: deepwalk
    trainer: gensim
    dimensions: 128
    epochs: 100
    walk_length: 50
    window: 10
    grid: {walk_length: [20, 50, 140], window: [2, 6, 10, 14]}
    search: one-at-a-time
  node2vec:
    method: node2vec
    trainer: gensim
    dimensions: 128
    epochs: 100
    walk_length: 50
    window: 10
    grid: {p: [0.25, 1, 4], q: [0.25, 1, 4]}
    search: one-at-a-time
