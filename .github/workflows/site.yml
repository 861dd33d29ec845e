name: Site

# Publishes the analysis board on GitHub Pages, for a release or by hand. The repository's Pages
# settings must name GitHub Actions as the source.
on:
  release:
    types: [published]
  workflow_dispatch:
    inputs:
      tag:
        description: The tag to publish. Without one, the branch itself is published.
        required: false

permissions:
  contents: read

concurrency: site

jobs:
  # A release runs on its tag, but by default only the default branch may deploy to Pages. So a
  # release starts this workflow again on that branch, which then checks out the tag.
  dispatch:
    if: github.event_name == 'release'
    runs-on: ubuntu-latest
    permissions:
      actions: write
    steps:
      - run: gh workflow run site.yml --ref "$BRANCH" --raw-field "tag=$GITHUB_REF"
        env:
          BRANCH: ${{ github.event.repository.default_branch }}
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  build:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ inputs.tag }}
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: scripts/build-site.sh dist/site
      - run: scripts/release/licenses.py bindings/wasm wasm32-unknown-unknown dist/site/LICENSE-THIRD-PARTY
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
