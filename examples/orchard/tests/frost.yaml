title: A call waits for the tree to wake, and one that cannot wait is dropped
on: sim
steps:
  - { set: tree.thermometer, to: -2 }
  - wait: 1s
  - { call: warden.is_freezing, expect: true, over: 2900ms, under: 3200ms }
  - wait: 1s
  - { call: warden.is_freezing, within: 1s, error: timeout }
