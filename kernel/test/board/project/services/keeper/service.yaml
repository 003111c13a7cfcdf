implements: isolation::keeper
