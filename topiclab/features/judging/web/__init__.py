"""The judges' own small web app. It serves the forms and nothing else."""
