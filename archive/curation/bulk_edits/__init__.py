"""Set, correct or reject one field of many people. Each such edit is an import, and is undone as one."""
