"""Keep the static copy current at the operator's destination, removals first."""
