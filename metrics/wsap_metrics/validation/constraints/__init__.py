"""Whether the components of a schema, once read, meet the constraints that XML Schema puts on them."""
