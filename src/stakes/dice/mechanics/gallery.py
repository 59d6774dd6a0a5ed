"""Well-known mechanics to start from, each with a value that is worth sweeping."""

GALLERY = {
    "Blades in the Dark": (
        """
        size = 3
        pool = (size)d6
        critical: count(pool, 6) >= 2
        full: highest(pool) = 6
        partial: highest(pool) >= 4
        bad: otherwise
        """,
        "size=1..6",
    ),
    "Apocalypse World": (
        """
        stat = 1
        total = 2d6 + stat
        strong hit: total >= 10
        weak hit: total >= 7
        miss: otherwise
        """,
        "stat=-1..3",
    ),
    "Ironsworn": (
        """
        stat = 2
        action = min(10, 1d6 + stat)
        challenge = 2d10
        strong hit: action > highest(challenge)
        weak hit: action > lowest(challenge)
        miss: otherwise
        """,
        "stat=1..5",
    ),
    "One-Roll Engine": ("size = 5\npool = (size)d10\nmatches(pool)  # dice in the widest set", ""),
    "Risk": (
        """
        attack = 3d6
        guard = 2d6
        first = highest(attack) > highest(guard)
        second = highest(attack, 2) > highest(guard, 2)
        first + second  # armies that the defender loses
        """,
        "",
    ),
    "Neon City Overdrive": (
        """
        size = 3
        left = cancel((size)d6, 2d6)
        success: highest(left) = 6
        partial: highest(left) >= 4
        fail: highest(left) >= 2
        botch: otherwise
        """,
        "size=1..6",
    ),
    "Year Zero": (
        """
        size = 5
        base = (size)d6
        hit with banes: count(base, 6) > 0 and count(base, 1) > 0
        hit: count(base, 6) > 0
        miss: otherwise
        """,
        "size=1..10",
    ),
}
