implements: bench::drive
needs:
  server: bench::add
