format: 1
steps:
  - { call: front.count, expect: 1, within: 60s }
  - cut: link
  - { call: front.count, expect: 2, within: 60s }
  - { call: front.round_trip, with: { size: 5000 }, expect: true, within: 60s }
  - cut: air
  - { call: front.count, error: timeout, within: 300ms }
  - heal: link
  - { call: front.count, expect: 3, within: 60s }
