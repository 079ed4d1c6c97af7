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
      reviewed:  # A file outside these is withheld. Read a new folder, then add it.
{% for pattern in reviewed %}
        - <<pattern>>
{% endfor %}
        - "/site_src/pages/"
      withhold: []  # Such as [brouillons/]. `agentic-site audit` lists what is public.
