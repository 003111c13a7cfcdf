implements: bench::asker
needs:
  resolver: names::resolver
config:
  # One with no address is in no zone.
  hosts: vector<names::host>
