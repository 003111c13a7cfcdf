title: The cache moves while it is being asked
deployments: [default]
steps:
  - rollout: far
    during:
      call: cache.resolve
      as: client
      with: { name: pear.test }
      expect: { found: true, address: 192.0.2.3 }
    calls: { over: 50 }
  - { wired: client.resolver, kind: network }

  # The client now needs the network even for a name that is cached.
  - cut: uplink
  - call: cache.resolve
    as: client
    with: { name: pear.test }
    within: 500ms
    error: timeout
