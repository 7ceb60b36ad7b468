#!/bin/sh
# Given a job as `sbatch --parsable` printed it, ID or ID;CLUSTER, prints running, success or failed.
case $1 in
    *\;*) set -- --jobs="${1%%;*}" --clusters="${1#*;}" ;;
    *) set -- --jobs="$1" ;;
esac
case $(squeue --noheader --states=all --format=%T "$@" 2>&1 | grep -v '^CLUSTER: ') in
    COMPLETED) echo success ;;
    BOOT_FAIL | CANCELLED | DEADLINE | FAILED | NODE_FAIL | OUT_OF_MEMORY | PREEMPTED | TIMEOUT) echo failed ;;
    # The scheduler has forgotten the job, so nothing vouches for its files.
    "" | *"Invalid job id"*) echo failed ;;
    # This includes a scheduler that does not answer: the job may be fine, and Snakemake asks again.
    *) echo running ;;
esac
