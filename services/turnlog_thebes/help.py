"""The rules in brief, and how to type a move."""

HELP = """\
Thebes, by Peter Prinz. Study in Europe, dig at five sites, and have the most points when 1903 ends.

Everything costs weeks, and whoever is furthest back in time moves; on a shared week, the last to \
arrive. A turn is a journey (1 week for each road) and one action:

  take 2         take the card in display slot 2 (or: take crete book)
  exchange       replace the display, in Warsaw: 1 week, then 2, 3 ... until a rival has a turn
  dig crete 6    dig for 1 to 12 weeks; add: with rumor, assistant, shovel
  exhibit paris  hold an exhibition whose artifacts you own (or: exhibit a)
  stop           give up your last weeks (only in 1903, with the option may_stop)

Add "by zeppelin" to spend one and travel in no time. A car saves 1 week on a journey of 3 or more.

A dig needs a book about the site and your permission for it, which comes back each new year; a \
special permission stands in for a used one. Your knowledge is your books, 2 for a rumor and your \
assistants' bonus, plus general knowledge up to as much again, 12 at most. More knowledge and more \
weeks draw more tokens from the site's bag. You keep all but the debris, and the first to dig at a \
site gets an extra artifact.

Two assistants add 1 knowledge and three add 2. Shovels add tokens in the same way. A lone one \
adds 1 if you spend it.

Points: artifacts and exhibitions as marked; 1, 3, 6, 10, 15, 21 or 28 for 1 to 7 congress cards; \
5 for the most books about a site, or 3 each if tied.

Two players hardly ever see a large exhibition, unless the match is started with the option \
early_exhibitions_for_two."""
