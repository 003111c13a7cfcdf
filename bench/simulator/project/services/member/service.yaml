implements: ring::member
needs:
  next: ring::member
config:
  number: { type: u32 }
  next_number: { type: u32 }
  # When in each second it calls.
  phase_micros: { type: u32 }
