"""What a schema means. Validation, `diff`, its witnesses and the stubs all ask here."""
