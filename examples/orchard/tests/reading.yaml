title: The tree answers, and is then in the gate's registry
steps:
  - { call: warden.is_freezing, within: 30s, expect: false }
  - { call: warden.silent_for, with: { seconds: 60 }, expect: [] }
