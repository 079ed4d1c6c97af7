site_name: <<name>>
docs_dir: site_src/pages  # Ordinary MkDocs pages: published, unless their own flag withholds them.
exclude_docs: |  # MkDocs leaves every other dot-folder out.
  !/.well-known/

theme:
  name: material

plugins:
  - agentic:
      world: .
{% if layout %}
      layout: <<layout>>
{% endif %}
      withhold: []  # Such as [brouillons/]. `agentic-site audit` lists what is public.
