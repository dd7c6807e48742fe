"""Everything held on one person, for a lawyer or a family, and nothing private about anyone else."""
