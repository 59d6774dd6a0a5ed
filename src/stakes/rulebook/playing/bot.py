"""A bot at a real table, which answers as the lab's bots do."""

from random import Random

from stakes.rulebook.lab.bots import Bots, Habits
from stakes.rulebook.playing.answering import Answer, Drop, Spend, asked_of
from stakes.rulebook.playing.state import State
from stakes.rulebook.running.machine import Listener, Machine
from stakes.rules import Move, Refusal, Seat


def next_move(state: State, seat: Seat, random: Random) -> Move[State] | None:
    bots = Bots(random, random, Habits())
    for attempt, question, holder in asked_of(state, seat):
        frame, who = question.frame, holder.name if attempt.is_for_many and holder.id > 0 else None
        try:
            if question.roll:
                ask, choice = bots.spend(question.roll, frame, question.asks) or (None, None)
                return Spend(
                    conflict=attempt.number, name=ask.label if ask else None, choice=choice
                )
            move = frame.routine.move
            if (
                attempt.follows
                and not attempt.step
                and not frame.at
                and move
                and not bots.keenness(move, frame)
            ):
                return Drop(attempt.number)
            choices, machine = {}, Machine(frame.world, bots, Listener())
            for ask in (ask for ask in question.asks if ask.is_open(frame)):
                offers = ask.offers(frame)
                choices[ask.key] = answer = bots.answer(ask, frame, offers)
                ask.take(
                    machine, frame, answer, offers
                )  # so that the next is one that it can pay for
            return Answer(conflict=attempt.number, who=who, choices=choices)
        except Refusal:
            return None
    return None
