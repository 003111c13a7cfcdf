title: The gate's registry shows a tree that has stopped checking in
on: sim
steps:
  - wait: 5s
  - { call: warden.silent_for, with: { seconds: 10 }, expect: [] }
  - power-off: tree
  - wait: 10s
  - { call: warden.silent_for, with: { seconds: 10 }, expect: [tree.thermometer] }
