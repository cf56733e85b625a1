# What `--cmd slurm` asks the cluster for. Copy this file, and name the copy with --slurm-config.
# Each section may also have a `partition`, and under `sbatch` any other option of sbatch.

shard:  # each of the --nj jobs that share the turns in stages 1 to 3
  cpus: 1
  memory_gb: 4
  minutes: 240

step:  # the one job of each later step: examples, training and scoring
  cpus: 4
  memory_gb: 12
  minutes: 720

# With this section, --device cuda or auto sends the recogniser and the networks' training here.
# gpu:
#   partition: gpu
#   gpus: 1
#   cpus: 4
#   memory_gb: 16
#   minutes: 720
#   sbatch: {account: speech, constraint: a100}

retries: 1  # how often to send a job again that was cancelled, ran out of time or lost its node
