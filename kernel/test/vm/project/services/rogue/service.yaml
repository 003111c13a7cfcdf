implements: isolation::misbehave
needs:
  keeper: isolation::keep
