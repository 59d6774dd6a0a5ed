"""Searches over playtests: for play that breaks a game, and for house rules that meet some aims.

`asking` starts each: `exploits` by `climbing`, and `tuning` by trying `changes` against `aims`.
Each tries many variants briefly on the same draws, in `trials`, and believes only what then holds
on a fresh seed. Budgets are counted in sessions and never in seconds, so a seed gives one answer.
"""
