"""The rules of Thebes, in the form that the library runs."""

from turnlog import Rules
from turnlog_thebes.legal import legal_moves
from turnlog_thebes.piles import Piles, follow, hide, sample, twin
from turnlog_thebes.table import Table, evolve, set_up
from turnlog_thebes.turns import decide, refill, retire
from turnlog_thebes.view import table_view

RULES: Rules[Table, Piles] = Rules(
    set_up=set_up,
    hide=hide,
    start=refill,
    decide=decide,
    evolve=evolve,
    follow=follow,
    legal=lambda table, piles, seat: legal_moves(table, seat),
    view=table_view,
    retire=retire,
    twin=twin,
    sample=sample,
)
