implements: bench::worker
