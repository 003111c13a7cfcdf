format: 1
steps:
  - { call: front.count, expect: 1, within: 60s }
  - { call: bystander.count, expect: 1, within: 60s }

  # A call into a cut does not run, then or later. Its retries may still be queued as it times out,
  # and would rightly be served, so the cut outlasts them: there are at most five, and an XBee's link
  # holds each for up to 200 ms if its module is slow to report.
  - cut: link
  - { call: front.count, error: timeout, within: 300ms }
  - wait: 1s
  - heal: link
  - { call: front.count, expect: 2, within: 60s }

  # A crash takes one group's state.
  - { call: front.fail, with: { how: trap }, error: crashed, within: 60s }
  - { call: front.count, expect: 1, within: 60s }
  - { call: bystander.count, expect: 2, within: 60s }
  - crash: worker
  - { call: front.count, expect: 1, within: 60s }

  # A restart takes one node's, and a cut outlasts it.
  - restart: near
  - { call: front.count, expect: 2, within: 60s }
  - cut: link
  - restart: far
  - { call: front.count, error: timeout, within: 300ms }
  - wait: 100ms
  - heal: link
  - { call: front.count, expect: 1, within: 60s }
  - { call: bystander.count, expect: 1, within: 60s }
