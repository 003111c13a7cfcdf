implements: isolation::rogue
needs:
  keeper: isolation::keeper
