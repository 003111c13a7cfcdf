implements: jobs::help
