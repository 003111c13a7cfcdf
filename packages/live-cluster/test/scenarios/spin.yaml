format: 1
steps:
  - { call: front.count, expect: 1, within: 60s }
  - { call: bystander.count, expect: 1, within: 60s }
  - { call: front.fail, with: { how: spin }, error: crashed, within: 120s }
  - { call: front.count, expect: 1, within: 60s }
  - { call: bystander.count, expect: 2, within: 60s }
