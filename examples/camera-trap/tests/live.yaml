# Every tier runs its real image. The camera has no driver there, and sends test cards.
on: live
steps:
  - { call: capture.trigger, as: sentry, expect: recorded, within: 60s }
  - wait: 1s
  - { check: ranger.panel, expect: { last: deer, deer: 1 } }

  # A call from the tab to the camera crosses the VM too, which has just lost power.
  - restart: edge
  - { call: capture.trigger, as: dashboard, expect: recorded, within: 60s }
  - wait: 1s
  - { check: ranger.panel, expect: { last: boar, deer: 1, boar: 1 } }
  - { call: database.count, expect: 2 }
