#!/bin/sh
# Makes the digests of a job's traces, in as many tasks as the array has:
#
#   sbatch --array=0-15 digest.sbatch TRACES DIGESTS
#
# Each task takes every 16th trace. After a task was killed, submit the same line again: what is done is skipped.
#SBATCH --job-name=layerscope-digest
#SBATCH --cpus-per-task=1
#SBATCH --requeue
exec layerscope-cli digest "$1" -o "$2" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
