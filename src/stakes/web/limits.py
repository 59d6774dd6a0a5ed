"""Rate limits, by seat or by table: through a tunnel, every address is the same."""

from stakes.rates import Rate

MOVES = Rate("moves", 120, 10)
READS = Rate("requests", 600, 50)
DOWNLOADS = Rate("downloads and searches", 30, 0.5)
RECAPS = Rate("recaps", 60, 1)
UPLOADS = Rate("pictures", 200, 0.5)
TRIALS = Rate("trial notices", 5, 1 / 60)
ARRIVALS = Rate("people arriving at this table", 64, 0.5)
OPENINGS = Rate("new tables", 200, 1)
