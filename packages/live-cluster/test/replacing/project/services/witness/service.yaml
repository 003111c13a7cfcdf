implements: steady::witnessing
