implements: bench::driver
needs:
  server: bench::worker
