"""Who is in the club: display names, invitations, login codes and bans."""

from turnlog.members.club import SIGNED_UP, Club, new_player
from turnlog.members.codes import Code, NewCode
from turnlog.members.directory import Directory
from turnlog.members.invitations import Invitation, invitation_link
from turnlog.members.logins import LOGIN_SECONDS, Login, login_link
from turnlog.members.names import MatchNames
from turnlog.members.permissions import unless_denied
from turnlog.members.rematches import REMATCH_LABEL, rematch
from turnlog.members.seating import Sender, has_seat_for
from turnlog.members.seeks import LONGEST_SEEK_SECONDS, SEEK_LABEL, Seek, Seeks
from turnlog.members.spelling import MAX_DISPLAY_NAME, checked_name
