package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/replay"
	"github.com/sortie/sortie/scripts/internal/rig"
)

func TestTextSignUpOutlastsAKilledHub(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	first := hub.Text("")
	first.Do(`SIGNUP "Ann Lee" "open sesame"`)
	hub.Kill()
	first.Expect("LINK hub down")
	hub.Start()
	first.Expect("LINK hub up")

	second := hub.Text("")
	second.Refused(`LOGIN "Ann Lee" wrong-one`, "bad_login")
	second.Refused(`SIGNUP "ann lee" whatever`, "name_taken")
	second.Do(`login "ann lee" "open sesame"`)
	second.Expect(`OK "Ann Lee"`)
	first.Expect("CLOSED hub replaced")
	first.Refused("LIST", "wrong_state")

	second.Do(`PASSWORD "open sesame" shut-sesame`)
	second.Do("LOGOUT")
	second.Do(`LOGIN "Ann Lee" shut-sesame`)
}

func TestTextRoomsAndChat(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	ann, bob := hub.Text("", "--name", "ann"), hub.Text("", "--name", "bob")
	ann.Do("GAMES banqi")
	ann.Expect("GAME banqi 2-2 turn-based", "OPTION clock=600 1-10800")
	bob.Do("SAY /not a command 한글")
	ann.Expect("CHAT lobby bob /not a command 한글")
	bob.Refused("SAY \x1b[2J", "invalid")
	ann.Do("WHISPER bob psst")
	bob.Expect("WHISPER ann bob psst")
	bob.Do("/r what")
	ann.Expect("WHISPER bob ann what")

	ann.Refused("CREATE chess Mine", "no_such_game")
	ann.Refused("CREATE banqi Mine clock=0", "bad_option")
	room := ann.Do(`CREATE banqi "Tea = time" clock=90 password="let me in"`)[0]
	bob.Do("LIST banqi tea")
	bob.Expect("ROOM "+room+` banqi waiting 1/2 "Tea = time" open locked clock=90`, "OK 1")
	if count := bob.Do("LIST shooter"); count[0] != "0" {
		t.Errorf("%s shooter rooms are listed", count)
	}
	bob.Refused("JOIN "+room, "bad_password")
	ann.Refused("WAIT FULL 0.05", "timeout")
	bob.Do(`JOIN %s "let me in"`, room)
	bob.Expect("SEAT 1 ann unready owner", "SEAT 2 bob unready you", "OK "+room+" banqi seat 2")
	ann.Do("WAIT FULL")
	ann.Refused("START", "not_ready")
	bob.Do("READY")
	ann.Do("WAIT READY")
	bob.Do("UNREADY")
	ann.Expect("JOINED bob", "READY bob", "UNREADY bob")
	ann.Do("MUTE bob")
	bob.Do("SAY unheard")
	ann.Do("SAY heard")
	ann.Expect("CHAT room ann heard")
	if strings.Contains(ann.Stdout(), "unheard") {
		t.Error("a muted player was heard")
	}
	ann.Do("KICK bob")
	bob.Expect("CLOSED room seat_ended")
	bob.Refused("READY", "wrong_state")
	bob.Refused("JOIN "+room+` "let me in"`, "forbidden")
	ann.Do("UNKICK bob")
	bob.Do(`JOIN %s "let me in"`, room)
	bob.Do("TOP shooter 5 difficulty=HARD")
	bob.Expect("TOP shooter", "OK 0 by score")

	made := ann.Do("CREATE shooter Secret private=yes")
	bob.Do("JOIN %s", made[len(made)-1])
	bob.Do("READY")
	ann.Do("START")
	bob.Do("WAIT START")
	bob.Refused("BOARD", "wrong_state")
	bob.Refused("STOP", "not_owner")
	ann.Do("STOP")
	bob.Expect("ENDED 1 stopped")
	ann.Do("LEAVE")
	bob.Expect("OWNER bob")
	if here, there := ann.Do("QUICK banqi"), bob.Do("QUICK banqi"); here[0] != there[0] {
		t.Errorf("quick play gave rooms %s and %s", here, there)
	}
	ann.Do("WHO")
	ann.Expect("PLAYER ann", "PLAYER bob", "OK 2")
}

func TestTextResultsAndAdministration(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	ann, bob := hub.Text(""), hub.Text("")
	ann.Do("SIGNUP ann open-sesame")
	bob.Do("SIGNUP bob open-sesame")
	bob.Do("JOIN %s", ann.Do("CREATE banqi Rated")[0])
	bob.Do("READY")
	ann.Do("START")
	ann.Do("FLIP a1")
	bob.Do("RESIGN")
	rig.Eventually(t, "the result and its replay", func() bool { return ann.Do("TOP banqi")[0] == "2" && ann.Do("REPLAYS")[0] == "1" })
	ann.Expect("RANK 1 ann", "RANK 2 bob", "OK 2 by rating")
	bob.Do("HISTORY player=ann game=banqi limit=5")
	match := strings.Fields(bob.Expect("MATCH"))[1]
	bob.Expect("SCORE ann won 0 rating=", "SCORE bob lost 0 rating=")

	file := filepath.Join(rig.TempDir(t), "game.replay")
	bob.Refused("DOWNLOAD 0123 "+strconv.Quote(file), "no_such_replay")
	bob.Do("DOWNLOAD %s %q", match, file)
	bob.Refused("DOWNLOAD "+match+" "+strconv.Quote(file), "file")
	data, err := os.ReadFile(file)
	rig.Check(t, err)
	if _, err := replay.Open(data); err != nil {
		t.Error(err)
	}

	ann.Refused("BAN bob", "forbidden")
	hub.Ctl("account", "admin", "ann")
	rig.Eventually(t, "ann to be an administrator", func() bool { final, _ := ann.Ask("BANS"); return final == "OK 0" })
	ann.Do("ANNOUNCE closing soon")
	bob.Expect("NEWS operator Announcement from ann: closing soon")
	ann.Do("BAN bob 1h sore loser")
	bob.Expect("CLOSED hub banned")
	bob.Refused("LOGIN bob open-sesame", "banned")
	ann.Do("BANS")
	ann.Expect("BAN bob 2")
	ann.Do("UNBAN bob")
	bob.Do("LOGIN bob open-sesame")
}

// typist is `sortie text` on a terminal of its own.
type typist struct {
	t             *testing.T
	cmd           *exec.Cmd
	keyboard, tty *os.File
	screen        string
}

func openTypist(t *testing.T, hub *rig.Hub) *typist {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	rig.Check(t, err)
	p := &typist{t: t, keyboard: os.NewFile(uintptr(fd), "keyboard"), cmd: rig.Command(t, "sortie", "text", "--hub", hub.Addr)}
	t.Cleanup(func() { p.keyboard.Close() })
	rig.Check(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	rig.Check(t, err)
	p.tty, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	rig.Check(t, err)
	t.Cleanup(func() { p.tty.Close() })
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr, p.cmd.Env = p.tty, p.tty, p.tty, append(p.cmd.Env, "TERM=xterm")
	rig.Check(t, p.cmd.Start())
	t.Cleanup(func() { _ = p.cmd.Process.Kill() }) // it has normally exited
	p.enter("", "HELP lists")
	return p
}

// enter types, and waits until the screen has shown some text.
func (p *typist) enter(keys, shown string) {
	p.t.Helper()
	_, err := p.keyboard.WriteString(keys)
	rig.Check(p.t, err)
	rig.Check(p.t, p.keyboard.SetReadDeadline(time.Now().Add(rig.Patience)))
	for buffer := make([]byte, 4096); !strings.Contains(p.screen, shown); {
		n, err := p.keyboard.Read(buffer)
		if p.screen += string(buffer[:n]); err != nil {
			p.t.Fatalf("%v, waiting for %q in %q", err, shown, p.screen)
		}
	}
}

func (p *typist) exits() {
	p.t.Helper()
	rig.Eventually(p.t, "sortie text to exit", func() bool { return !rig.Alive(p.cmd.Process.Pid) })
	rig.Check(p.t, p.cmd.Wait())
}

func TestTextAtATerminal(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	p := openTypist(t, hub)
	p.enter("sig\tann\r", "Password: ")
	p.enter("open sesame\r", "OK ann")
	p.enter("who\r", "OK 1")
	p.enter("\x1b[A nobody\r", "OK 0") // the up arrow recalls "who"
	p.enter("wait 600\r", "wait 600")
	p.enter("\x03", "")
	p.exits()
	modes, err := unix.IoctlGetTermios(int(p.tty.Fd()), unix.TCGETS)
	if rig.Check(t, err); modes.Lflag&unix.ECHO == 0 || strings.Contains(p.screen, "sesame") {
		t.Errorf("the terminal was left raw, or the password was shown: %q", p.screen)
	}

	// A terminal that hangs up does not give up the game.
	p = openTypist(t, hub)
	p.enter("login ann \"open sesame\"\rcreate banqi Table\rbot\rstart\r", "TURN 1 ann")
	rig.Check(t, p.keyboard.Close())
	p.exits()
	back := hub.Text("")
	back.Do(`LOGIN ann "open sesame"`)
	back.Do("FLIP a1")
}
