"""What each command does: `run(args)`, in a module that is imported once its flags are parsed."""
