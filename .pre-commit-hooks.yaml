- id: wsap
  name: wsap
  description: Report the design faults of WSDL contracts.
  entry: wsap scan --changed
  language: python
  files: (?i)\.(wsdl|xsd)(\.xml)?$
  # One process sees all the changed files, so that a contract that uses several is scanned once.
  require_serial: true
