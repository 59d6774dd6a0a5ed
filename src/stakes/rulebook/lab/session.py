"""One game session under a rulebook, played by bots on the machine that a table runs."""

from functools import lru_cache
from random import Random
from typing import Any

from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab.bots import Bots
from stakes.rulebook.playing.driving import MOST_IN_A_ROW
from stakes.rulebook.running.asking import first_form, lack_of_choice
from stakes.rulebook.running.book import Book, MoveRule
from stakes.rulebook.running.machine import Listener, Machine, makers_of, refresh, why_not
from stakes.rulebook.running.steps import can_follow
from stakes.rulebook.running.world import ENDED, FUEL, OUT, Frame, Holder, World
from stakes.rulebook.sheet import Sheet
from stakes.rules import Refusal

_FIRST_FOE = 100


@lru_cache(maxsize=64)
def _from_ratings(book: Book, *party: str) -> dict[Any, Any]:
    """Return what all of a party's sessions share, until play changes a rating."""
    return {}


class Session:
    def __init__(
        self, rules: Rules, party: list[Sheet], bots: Bots, listener: Listener, random: Random
    ) -> None:
        self.book, self.bots, self.random = rules.book, bots, random
        self.world = world = World(rules.book, rules.numbers)
        world.from_ratings = _from_ratings(rules.book, *(sheet.name for sheet in party))
        self.machine = Machine(world, bots, listener)
        self.players = [world.add(n, sheet, {}, npc=False) for n, sheet in enumerate(party, 1)]
        self.foes = [
            world.add(_FIRST_FOE + n, foe, {}, npc=True)
            for n, foe in enumerate(self.book.foes or party[:1])
        ]
        self.stuck: list[str] = []
        """Each move that the rulebook could not settle, with the reason."""
        alone = [move for move in self.book.moves.values() if move.alone]
        self._moves = {
            (holder, is_out): [
                move
                for move in alone
                if move.is_for(holder)
                and is_out == (move.by == "fallen")
                and (move.against or not holder.is_npc or holder is world.gm)
            ]
            for holder in world.holders.values()
            for is_out in (False, True)
        }
        self.trigger("creation")
        self._fresh = {foe: dict(foe.now) for foe in self.foes}

    @property
    def in_action(self) -> list[Holder]:
        return [player for player in self.players if OUT not in player.now]

    def trigger(self, when: str) -> None:
        for move in self.book.triggered.get(when, ()):
            self.world.fuel = FUEL
            for actor in makers_of(move, self.world):
                self._make(move, actor, None)

    def act(self, actor: Holder, foe: Holder) -> None:
        """Make one move, drawn by keenness. A foe makes only those that have an opponent."""
        world = self.world
        world.fuel = FUEL
        if ENDED in world.table.now:
            return
        frame, weighed, total = actor.frame, [], 0
        for move in self._moves[actor, OUT in actor.now]:
            frame.target = self._opponent(move, actor, foe) if move.against else None
            is_allowed = (frame.target or not move.against) and (
                not move.only_if or move.only_if(frame)
            )
            weight = self.bots.keenness(move, frame) if is_allowed else 0
            if weight and not ((move.when or move.cost) and why_not(move, frame)):
                total += weight
                weighed.append((weight, move, frame.target))
        frame.target = None
        # Only the move that is drawn is checked for choices, since that is slow.
        while weighed:
            luck = self.random.random() * total
            for drawn in weighed:
                if (luck := luck - drawn[0]) < 0:
                    break
            weight, move, target = drawn
            if not lack_of_choice(move, Frame(world, actor, target)):
                self._run(move, actor, target)
                return
            weighed.remove(drawn)
            total -= weight

    def end_scene(self, foe: Holder) -> None:
        self.trigger("scene end")
        self.world.fuel = FUEL
        refresh(self.world, "scene")
        for slot in [*foe.now]:
            foe.put(slot, self._fresh[foe].get(slot))
        self.world.journal.clear()

    def _opponent(self, move: MoveRule, actor: Holder, foe: Holder) -> Holder | None:
        """Return the scene's foe if the move can be against them, or else whoever it is for."""
        others = () if move.against == "anyone" else self.players
        return move.opponent_among((foe, *others, *self.foes * (actor.id <= 0)), actor)

    def _make(self, move: MoveRule, actor: Holder, target: Holder | None) -> None:
        if can_follow(move, Frame(self.world, actor, target)):
            self._run(move, actor, target)

    def _run(self, move: MoveRule, actor: Holder, target: Holder | None) -> None:
        machine = self.machine
        for _ in range(MOST_IN_A_ROW):
            machine.call(move.routine, actor, target)
            try:
                machine.run()
            except Refusal as refusal:  # at a table it would lapse
                self.stuck.append(f"{move.label}: {refusal}")
                machine.frames.clear()
                self.world.set_off.clear()
            if not machine.further:
                return
            (move, actor, target), machine.further = machine.further[0], []
            frame = Frame(self.world, actor, target)
            is_optional = bool(first_form(move).asks)
            passes = is_optional and not (
                self.bots.habits_of(actor).further and self.bots.keenness(move, frame)
            )
            if passes or not can_follow(move, frame):
                return
