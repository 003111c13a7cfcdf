implements: bench::add
