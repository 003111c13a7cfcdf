implements: new::delete::class
needs:
  virtual: new::delete::class
  default: new::delete::base
config:
  const: { type: optional<u32> }
