- id: keystone-gate
  name: keystone gate
  description: Lint, typecheck and the affected tests; the full gate for a critical change.
  entry: keystone gate
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: keystone-check-push
  name: keystone check --push
  description: Refuse a push unless a green full gate covers the commit. Runs no tests.
  # The first push of a repository has no range, and so no PRE_COMMIT_TO_REF.
  entry: sh -c 'keystone check --push --commit "${PRE_COMMIT_TO_REF:-${PRE_COMMIT_LOCAL_BRANCH:-HEAD}}"'
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-push]
