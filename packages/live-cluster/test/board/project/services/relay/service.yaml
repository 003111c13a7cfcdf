implements: trial::work
needs:
  next: trial::work
