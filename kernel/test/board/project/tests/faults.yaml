steps:
  - { call: keeper.count, expect: 1 }
  - { call: rogue.suffer, with: { what: write, address: 0x20000100 }, error: crashed }
  - { call: rogue.suffer, with: { what: read, address: 0x40000000 }, error: crashed }
  - { call: rogue.suffer, with: { what: recurse, address: 0 }, error: crashed }
  - { call: rogue.suffer, with: { what: mask_interrupts, address: 0 }, error: crashed }
  - { call: keeper.count, expect: 2 }
  - call: rogue.send
    with: { size: 256, how: whole_buffer }
    expect: [{ sum: 32640, in_place: true }, { sum: 607, in_place: true }]
