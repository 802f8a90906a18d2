"""Playing a configuration in chunks: the job, and what workers run for it. All private."""
