implements: tickets::desk
config:
  # It crashes on any ticket from this one on.
  fatal: { type: u32, default: 4294967295 }
