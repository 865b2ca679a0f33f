name: proofloop
description: Checks that a pull request's tests prove its change. It needs no model, key or token.
branding:
  icon: check-circle
  color: green

inputs:
  kind:
    description: >-
      What the change claims to be: fix, feature, refactor, repair, tests, docs or dependencies.
      By default, the first that is proven, but never refactor.
  test-command:
    description: How the tests are run. By default, it is found in the repository.
  working-directory:
    description: The project's folder within the checkout.
    default: .
  base:
    description: The branch or commit to compare with. By default, the pull request's target.
  options:
    description: More flags of `proofloop check`, such as --check "npm run lint".

outputs:
  verdict:
    description: verified or unverified
    value: ${{ steps.check.outputs.verdict }}
  kind:
    description: What the change was judged as
    value: ${{ steps.check.outputs.kind }}
  headline:
    description: The result in one line
    value: ${{ steps.check.outputs.headline }}
  base:
    description: The commit that the change was measured from
    value: ${{ steps.check.outputs.base }}

runs:
  using: composite
  steps:
    - name: Build proofloop
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && node scripts/setup.mjs cli hooks
    - name: Check the change
      id: check
      shell: bash
      run: node "$GITHUB_ACTION_PATH/dist/cli.js" action
      env:
        INPUT_KIND: ${{ inputs.kind }}
        INPUT_TEST_COMMAND: ${{ inputs.test-command }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_OPTIONS: ${{ inputs.options }}
