"""Imported once by the process that servers are forked from, to do what each would do again."""

from stakes.web import shelf, templating

for name in templating.environment.list_templates():
    templating.environment.get_template(name)
templating.compile_the_tables_page()
shelf.shipped_games([])
