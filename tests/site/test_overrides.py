"""Our environment compiles calls and escapes in its own way. A user's template must not notice."""

import jinja2
import pytest

from agentic_mkdocs_plugin.site.site import Site
from tests.helpers import Loaded, write

TEMPLATES = [
    "{{ text }} {{ text | safe }} {{ [text] }} {{ 1 }} {{ true }} {{ 1.0 }} {{ none }}",
    "{{ text | e }}{{ text }}{{ text | e ~ text }}",
    '{{ _("Majority for") }} {{ _("100%%") }} {{ gettext("Tie: %(options)s", options=text) }}',
    '{{ ngettext("%(num)d ballot", "%(num)d ballots", 1) }} {{ ngettext("a", "%(num)d %(x)s", 2, x=text) }}',
    "{% trans options=text %}Tie: {{ options }}{% endtrans %}",
    "{% trans num=2 %}{{ num }} ballot{% pluralize %}{{ num }} ballots{% endtrans %}",
    "{% set n = namespace(a=0) %}{% for x in range(3) %}{{ loop.cycle(text, 2) }}{{ dict(n=x) }}{% endfor %}",
    "{% macro m(a) %}<b>{{ a }}{{ caller(*varargs, **kwargs) }}</b>{% endmacro %}"
    "{% call(x, y) m(text, 1, y=text) %}{{ x }}{{ y }}{% endcall %}",
    "{% for x in [[[]]] recursive %}{{ text }}{{ loop(x) }}{% endfor %}",
    "{% block a %}{{ text.upper() }}{% endblock %}{{ self.a() }}",
    "{% autoescape false %}{{ text }}{% endautoescape %}{% filter upper %}{{ text }}{% endfilter %}",
]


@pytest.mark.parametrize("source", TEMPLATES)
def test_a_template_gives_what_plain_jinja_gives(tmp_path, source):
    context = Loaded(write(tmp_path / "world", {"a.md": "x"})).site.context
    site = Site(context, [str(write(tmp_path / "theme", {"agentic/own.html": source}))])
    plain = jinja2.Environment(extensions=["jinja2.ext.i18n"], autoescape=True)
    plain.install_gettext_callables(context.language.gettext, context.language.ngettext, newstyle=True)
    text = "<i a='1'>&\""
    assert site.render_template("own.html", "", text=text) == plain.from_string(source).render(text=text)
