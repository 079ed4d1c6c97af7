# Publishes the world's public site. Under Settings > Pages, choose "GitHub Actions" as the source.
name: Publish the site

on:
  push:
    branches: [<<branch>>]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    defaults:
      run:
        working-directory: <<folder>>
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # Pages are dated by the whole history.
          lfs: true
          submodules: recursive  # A private one needs a `token` that can read it.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install
        env:
{% if requirement %}
          PLUGIN: <<requirement>>
{% else %}
          PLUGIN: ${{ vars.AGENTIC_PLUGIN }}
{% endif %}
        run: pip install "${PLUGIN:?Set the repository variable AGENTIC_PLUGIN to the git+https address of the plugin}"
      - id: pages
        uses: actions/configure-pages@v6
      - name: Check
        run: agentic-site check --format github
      - name: Build
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
        run: agentic-site build --audience public --site-url "$SITE_URL" -o "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  deploy:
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
