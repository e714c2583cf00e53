"""The `bandit-course` command: what is done to folders of notebooks."""
