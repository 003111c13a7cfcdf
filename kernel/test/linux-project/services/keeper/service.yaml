implements: isolation::keep
