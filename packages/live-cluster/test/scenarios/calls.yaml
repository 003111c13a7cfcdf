format: 1
steps:
  - { call: front.count, expect: 1, within: 60s }
  - { call: front.shout, with: { text: "~} é" }, expect: "~} é?!", within: 60s }
  # Many fragments, with every byte that a framing must escape.
  - { call: front.round_trip, with: { size: 20000 }, expect: true, within: 60s }
  - { call: front.burst, with: { calls: 40 }, expect: 40, within: 60s }
  - { call: worker.most_marks, expect: 1, within: 60s }
  - { call: front.refuse, error: denied, within: 60s }
  - { call: front.nap_within, with: { ms: 30000, limit_ms: 50 }, error: timeout, within: 60s }
