"""The server: the JSON API, the sockets and the pages.

`hosting` starts it, and `app` puts the `routes` and the `lab`'s behind the `gate`. A route finds
out who is asking through `access`, and then asks a table's room, in `stakes.service`. `live`
renders the story and the sheets from `templates`, and the scripts in `static` build forms from
prompts, so the browser repeats no rule.
"""
