site_name: <<name>>
docs_dir: site_src/pages  # Ordinary MkDocs pages: published, unless their own flag withholds them.

theme:
  name: material

plugins:
  - agentic:
      world: .
{% if layout %}
      layout: <<layout>>
{% endif %}
      withhold: []  # Such as [brouillons/]. `agentic-site audit` lists what is public.
