{% if to %}
# Pushes the built site, and nothing else, to the branch gh-pages of another repository.
# The secret AGENTIC_DEPLOY_KEY holds a deploy key that may write there.
{% else %}
# Publishes the world's public site. Under Settings > Pages, choose "GitHub Actions" as the source.
{% endif %}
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
{% if to %}
{% set owner, name = to.split("/") %}
{% set host = owner.lower() ~ ".github.io" %}
    env:
      SITE_URL: <<"https://" ~ host ~ ("" if name.lower() == host else "/" ~ name)>>  # Or your own domain.
{% else %}
      pages: read
{% endif %}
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
{% if plugin %}
          PLUGIN: <<plugin>>
{% else %}
          PLUGIN: ${{ vars.AGENTIC_PLUGIN }}
{% endif %}
        run: pip install "${PLUGIN:?Set the repository variable AGENTIC_PLUGIN to the git+https address of the plugin}"
{% if not to %}
      - id: pages
        uses: actions/configure-pages@v6
{% endif %}
      - name: Check
        run: agentic-site check --format github
      - name: Build
{% if not to %}
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
{% endif %}
        run: agentic-site build --audience public --site-url "$SITE_URL" -o "$RUNNER_TEMP/site"
{% if encrypt %}
      - name: Build the locked site
        env:
          AGENTIC_PASSPHRASE: ${{ secrets.AGENTIC_PASSPHRASE }}
{% if not to %}
          SITE_URL: ${{ steps.pages.outputs.base_url }}
{% endif %}
        run: |
          : "${AGENTIC_PASSPHRASE:?Set the repository secret AGENTIC_PASSPHRASE}"
          agentic-site build --audience private --encrypt --site-url "${SITE_URL%/}/private/" -o "$RUNNER_TEMP/site/private"
{% endif %}
{% if to %}
      - name: Push
        env:
          DEPLOY_KEY: ${{ secrets.AGENTIC_DEPLOY_KEY }}
          TARGET: <<to>>
        run: |
          : "${DEPLOY_KEY:?Set the repository secret AGENTIC_DEPLOY_KEY}"
          cd "$RUNNER_TEMP"
          trap 'rm -f "$RUNNER_TEMP/deploy-key"' EXIT
          (umask 077 && printf '%s\n' "$DEPLOY_KEY" | tr -d '\r' > deploy-key)
          echo "github.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl" > known-hosts
          export GIT_SSH_COMMAND="ssh -i '$PWD/deploy-key' -o IdentitiesOnly=yes -o StrictHostKeyChecking=yes -o UserKnownHostsFile='$PWD/known-hosts'"
          cd site
          touch .nojekyll
          git init --quiet --initial-branch gh-pages
          git add --all --force
          git -c user.name=agentic-site -c user.email=agentic-site@users.noreply.github.com commit --quiet --message "Publish the site"
          git push --force "git@github.com:$TARGET.git" gh-pages
{% else %}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site
          include-hidden-files: true  # Such as .well-known/.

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
{% endif %}
