- id: wsap
  name: wsap
  description: Scan the WSDL contracts and schemas that a commit changes.
  entry: wsap scan --pre-commit
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
  files: (?i)(\.xml|\.x?cat|\.xjb|\.toml|(wsdl|xsd)[^/]*)$
  # pre-commit would skip a commit that only deletes a schema.
  always_run: true
  # One process sees all the changed files, so that a contract that uses several is scanned once.
  require_serial: true

- id: wsap-diff
  name: wsap diff
  description: Stop a change to a WSDL contract or a schema that would break its clients.
  entry: wsap diff --against HEAD --tracked
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
  # It asks git what has changed, since deleting a contract breaks clients too.
  pass_filenames: false
  always_run: true
