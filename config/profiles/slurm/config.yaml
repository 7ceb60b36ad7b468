# Slurm, through snakemake-executor-plugin-slurm. Start the run on a login node, in a folder that the
# compute nodes share. Any flag on the command line overrides the same key here.
executor: slurm
# The most jobs in the queue at once.
jobs: 100
# Downloads, labels and summaries are too short to queue: they run on the login node, on this many cores.
local-cores: 2

# Each rule works out its own mem_mb, runtime and threads. Name what your cluster needs besides:
# default-resources:
#   slurm_account: my-project
#   slurm_partition: compute
# No job asks for more cores than this:
# max-threads: 4

# A model with `device: cuda` asks for --gpus=1, and no other job asks for a GPU. If GPUs have a partition
# of their own, Slurm takes a list and uses one that fits:
# set-resources:
#   embed:
#     slurm_partition: "'compute,gpu'"

# Every attempt asks for twice the memory and time of the one before.
retries: 2
# A failed job does not stop the other datasets and models.
keep-going: true
# Redo what a killed run left unfinished.
rerun-incomplete: true
# Seconds until a file that a node wrote must show on the shared file system.
latency-wait: 60

# squeue works without job accounting. Choose sacct if `scontrol show config` gives a MinJobAge under 300.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10

# Where jobs wait long in the queue, score each embedding in the job that trains it.
# The price: a failed score then costs that embedding too.
# groups:
#   embed: model
#   score: model
