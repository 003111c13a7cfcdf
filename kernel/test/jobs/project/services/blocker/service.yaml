implements: jobs::fibers
needs:
  helper: jobs::help
