#!/bin/sh
# Given a job's id, prints running, success or failed.
case $(squeue --noheader --states=all --format=%T --jobs="$1" 2>&1) in
    COMPLETED) echo success ;;
    BOOT_FAIL | CANCELLED | DEADLINE | FAILED | NODE_FAIL | OUT_OF_MEMORY | PREEMPTED | TIMEOUT) echo failed ;;
    # The scheduler has forgotten the job, so nothing vouches for its files.
    "" | *"Invalid job id"*) echo failed ;;
    # This includes a scheduler that does not answer: the job may be fine, and Snakemake asks again.
    *) echo running ;;
esac
