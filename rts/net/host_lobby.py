"""The host's side of the lobby: who sits where, who may choose what, who is ready, and the chat."""

from rts.match.storage import scripts
from rts.net import messages as m
from rts.net.link import NetworkError
from rts.net.match_settings import OWN_CHOICES, MatchSettings
from rts.net.roster import Member, Roster


class HostLobby:
    def __init__(self, settings: MatchSettings, roster: Roster) -> None:
        self._settings = settings
        self._roster = roster
        self._description = self._describe()

    @property
    def unready(self) -> list[str]:
        return [guest.name for guest in self._roster.guests if guest.seat is not None and not guest.is_ready]

    @property
    def free_seats(self) -> list[str]:
        return self._roster.free_seats(self._settings.open_seats)

    def publish(self) -> None:
        """Send everyone the lobby as it is now."""
        people = [member.as_person() for member in self._roster.members if member.is_present]
        self._roster.broadcast(self._description.model_copy(update={"people": people}))

    def handle(self, member: Member, message: m.Ready | m.Sit | m.Choose) -> None:
        match message:
            case m.Ready():
                member.is_ready = message.is_ready
            case m.Sit() if message.seat is None or message.seat in self.free_seats:
                member.seat = message.seat
            case m.Choose() if _may_choose(member, message):
                self._choose(member, message)
        self.publish()

    def relay_chat(self, speaker: Member, said: m.Say) -> None:
        """A spectator's allies are the other spectators."""
        teams: dict[str | None, str] = {seat.name: seat.team for seat in self._settings.scene.players}
        for member in self._roster.members:
            if not said.to_allies or teams.get(member.seat) == teams.get(speaker.seat):
                self._roster.send(member, m.Chat(name=speaker.name, text=said.text, to_allies=said.to_allies))

    def _choose(self, member: Member, choice: m.Choose) -> None:
        try:
            self._settings.choose(choice.seat, choice.key, choice.value)
        except NetworkError as error:
            self._roster.send(member, m.Chat(name="", text=str(error)[:1000]))
            return
        self._reseat()
        if choice.seat is None:  # it is another match now
            for guest in self._roster.guests:
                guest.is_ready = False
        self._description = self._describe()

    def _reseat(self) -> None:
        """Those whose seats have closed get others, if there are any."""
        for member in self._roster.members:
            if member.seat is not None and member.seat not in self._settings.open_seats:
                member.seat = next(iter(self.free_seats), None)

    def _describe(self) -> m.Lobby:
        settings = self._settings
        used = [m.Script.model_validate(entry) for entry in scripts.describe(scripts.scripts_of(settings.scene))]
        title = settings.scene.title[:200]
        return m.Lobby(title=title, choices=settings.choices, seats=settings.seats, people=[], scripts=used)


def _may_choose(member: Member, choice: m.Choose) -> bool:
    is_own_seat = member.seat is not None and choice.seat == member.seat
    return member.is_host or (is_own_seat and choice.key in OWN_CHOICES)
