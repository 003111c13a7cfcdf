implements: trial::work
