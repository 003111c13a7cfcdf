implements: jobs::coroutines
needs:
  helper: jobs::help
