"""The sets of house rules that are saved from the lab page."""

import asyncio

from fastapi import APIRouter, Request, Response

from stakes.catalogue import find_game
from stakes.core.forms.house_rules import amend, settings
from stakes.core.forms.validation import read
from stakes.core.refusal import Refusal, TooLarge
from stakes.core.text.words import quoted
from stakes.store import rule_sets
from stakes.store.rule_sets import SavedRuleSet
from stakes.web.access import require_host
from stakes.web.requests import json_of, json_response
from stakes.web.site import site_of

router = APIRouter(include_in_schema=False)
MOST_SAVED = 200


@router.post("/lab/rules")
async def save_rules(request: Request, overwrite: bool = False) -> Response:
    host = require_host(request)
    rule_set = read(SavedRuleSet, await json_of(request))
    game = find_game(rule_set.game)
    rules = None
    async with site_of(request).saving:
        if rule_set.rules is not None:
            saved = await saved_rules(request, host)
            usual = game.start.rules
            rules = settings(amend(usual, rule_set.rules))
            key = game.name, rule_set.name
            was = [other.rules or {} for other in saved if (other.game, other.name) == key]
            if was and not overwrite and settings(usual) | was[0] != rules:
                raise Refusal("name_taken", f"Other rules are saved as {quoted(rule_set.name)}.")
            if not was and len(saved) >= MOST_SAVED:
                raise TooLarge(f"The lab keeps at most {MOST_SAVED} sets of rules. Forget some.")
        await site_of(request).writer.write(
            SavedRuleSet(game.name, rule_set.name, rules).save_sql(host)
        )
    return json_response(await saved_rules(request, host))


async def saved_rules(request: Request, host: str) -> list[SavedRuleSet]:
    return await asyncio.to_thread(rule_sets.load, site_of(request).database, host)
