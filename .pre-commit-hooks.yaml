- id: agentic-check
  name: agentic-site check
  description: Checks a world against its format, and its public text for credentials.
  entry: agentic-site check
  language: python
  # Rules span files, so the whole world is read.
  pass_filenames: false
  always_run: true
