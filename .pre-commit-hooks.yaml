- id: ctf2-check
  name: ctf2 check
  description: Check Common Trace Format metadata. The first run installs the Python package.
  entry: ctf2 check
  language: python
  files: &metadata (^|/)(metadata|ctf2\.toml)$|\.(tsdl|ctf2)$
  require_serial: true

- id: ctf2-check-installed
  name: ctf2 check
  description: Check Common Trace Format metadata with the ctf2 that is on PATH.
  entry: ctf2 check
  language: system
  files: *metadata
  require_serial: true
