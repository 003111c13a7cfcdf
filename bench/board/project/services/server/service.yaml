implements: bench::adder
