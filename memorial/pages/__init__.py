"""Views for readers. They read public records and nothing else."""
