# Snakemake applies this to every run; `hopscope run` passes the same as flags.
# The profiles to choose from are in config/profiles.

# Files are written whole or not at all, so redoing what a killed run left behind is always safe.
rerun-incomplete: true
# A failed job does not stop the other datasets and models.
keep-going: true
# The default scheduler starts a solver that has no build for Apple silicon.
scheduler: greedy
# It adds the jobs' notes, each cause of failure once, and the verdicts.
logger: hopscope
