implements: bench::half
config:
  hosts: vector<names::host>
