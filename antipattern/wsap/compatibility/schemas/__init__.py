"""The global declarations that no operation sends: those of a lone schema, and a WSDL's unused elements."""
