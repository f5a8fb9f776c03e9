"""A folder for each thing that users study, with its tables, charts, storage and section of the report."""
