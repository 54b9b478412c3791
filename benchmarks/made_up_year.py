"""A made-up year of dense phone photos at home, with three trips and some occasions in it."""

import random
from datetime import datetime, timedelta

HOME = (52.52, 13.40)
TRIPS = {1: (range(50, 57), (38.71, -9.14)), 2: (range(190, 204), (41.90, 12.50)), 3: (range(290, 293), (53.55, 10.0))}


def made_up_year(seed, year=2023):
    """Rows of time, position and trip, which is 0 at home. Each longer trip has a day without photos."""
    rng, rows = random.Random(seed), []
    for day in range(365):
        trip, (days, place) = next(((n, t) for n, t in TRIPS.items() if day in t[0]), (0, (range(0), HOME)))
        if trip:
            hours = [] if day == days[0] + 3 else [rng.uniform(9, 21) for _ in range(rng.randint(20, 50))]
        else:
            hours = [rng.uniform(7, 22) for _ in range(rng.choice([0, 1, 2, 2, 3, 4, 6]))]
            hours += [rng.uniform(18, 21) for _ in range(25 * (day % 29 == 11))]
        for hour in sorted(hours):
            position = (place[0] + rng.gauss(0, 0.01), place[1] + rng.gauss(0, 0.01))
            time = datetime(year, 1, 1) + timedelta(days=day, seconds=int(hour * 3600))
            rows.append((time, position if rng.random() < 0.9 else None, trip))
    return rows
