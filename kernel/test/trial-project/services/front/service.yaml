implements: trial::front
needs:
  worker: trial::work
