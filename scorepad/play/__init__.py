"""Card play and teaching: bots, the practice game, hints, lessons and the bidding drill."""
