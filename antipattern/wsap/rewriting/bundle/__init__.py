"""`wsap bundle`: a contract and all that it imports, as one WSDL."""
