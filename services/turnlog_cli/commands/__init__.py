"""One module for each command: `configure(parser)` adds its flags, `run(args)` does it."""
