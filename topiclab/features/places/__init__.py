"""Values by place, on a map."""
