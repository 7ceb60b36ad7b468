# Any scheduler with commands to submit, look up and cancel a job. The ones here are Slurm's: for another
# scheduler, replace the submit command below, and the commands in status.sh and cancel.sh.
# Any flag on the command line overrides the same key here.
executor: cluster-generic

# Gets the job script as its last argument, and must print the job's id and nothing else.
# mem_mb is for the whole job, runtime is in minutes, and gpu is 1 for a model with `device: cuda`.
cluster-generic-submit-cmd: >-
  mkdir -p .snakemake/cluster_logs &&
  sbatch --parsable --job-name={name} --output=.snakemake/cluster_logs/%j.log
  --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
  $([ {resources.gpu} = 0 ] || echo --gpus={resources.gpu})
# Without it, Snakemake would wait for ever for a job that the scheduler killed.
cluster-generic-status-cmd: status.sh
# One program, without flags. It gets the ids of the running jobs when you press Ctrl-C.
cluster-generic-cancel-cmd: cancel.sh
default-resources:
  gpu: 0

# The most jobs in the queue at once.
jobs: 100
# Downloads, labels and summaries are too short to queue: they run on the login node, on this many cores.
local-cores: 2
max-status-checks-per-second: 2

# Every attempt asks for twice the memory and time of the one before.
retries: 2
# A failed job does not stop the other datasets and models.
keep-going: true
# Redo what a killed run left unfinished.
rerun-incomplete: true
# Seconds until a file that a node wrote must show on the shared file system.
latency-wait: 60

# Where jobs wait long in the queue, score each embedding in the job that trains it.
# The price: a failed score then costs that embedding too.
# groups:
#   embed: model
#   score: model
