#!/bin/sh
# Cancels jobs that are given as `sbatch --parsable` printed them, ID or ID;CLUSTER.
# Snakemake allows this two seconds, so the jobs are cancelled side by side.
for job; do
    case $job in
        *\;*) scancel --clusters="${job#*;}" "${job%%;*}" & ;;
        *) scancel "$job" & ;;
    esac
done
wait
