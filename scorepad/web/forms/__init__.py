"""WTForms classes, and their conversion to and from the domain model."""
