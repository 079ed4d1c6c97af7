site_name: Le Phare des Brumes
site_description: Un monde fictif de dix agents, qui sert de démonstration à agentic-mkdocs-plugin.
docs_dir: site_src/pages

theme:
  name: material
  custom_dir: theme_overrides
  icon:
    logo: material/lighthouse-on

plugins:
  - agentic:
      world: site_src/world
      publish: [agents/estran/laisse-de-mer.md]
      history: false # Its dates are fiction, so this repository's commits must not replace them.
