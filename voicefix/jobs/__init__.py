"""Where the work of a step runs: in shards, on this machine or on a Slurm cluster."""
