implements: bench::driver
needs:
  server: bench::adder
