"""What leaves a world as files: snapshots and exports."""
