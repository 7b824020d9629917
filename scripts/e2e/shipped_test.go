//go:build dist

package e2e

import (
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// These tests take Sortie as users get it, and run for `make test-dist`. Those
// that start from source see only what is committed.

const module = "github.com/sortie/sortie"

// shipped returns the one file in dist/ that matches a pattern.
func shipped(t *testing.T, pattern string) string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(rig.Root(t), "dist", pattern))
	if len(files) != 1 {
		t.Fatalf("want the one %s that `make dist` writes, got %v", pattern, files)
	}
	return files[0]
}

// publish returns a git URL that holds the checkout's last commit, and that commit.
func publish(t *testing.T) (url, commit string) {
	dir := filepath.Join(rig.TempDir(t), "sortie.git")
	rig.Must(t, exec.Command("git", "clone", "--bare", rig.Root(t), dir))
	return "file://" + dir, strings.TrimSpace(rig.Must(t, exec.Command("git", "-C", dir, "rev-parse", "HEAD")))
}

// playInstalled has the programs in bin play a match as a new user would: with
// no setting, and so on the usual ports, in a namespace.
func playInstalled(t *testing.T, bin string) {
	t.Helper()
	n, home := rig.NewNet(t), rig.TempDir(t)
	t.Cleanup(func() { rig.KillUnder(t, home) })
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), args...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home}
		return n.Enter(cmd)
	}
	hub := rig.Start(t, command("hubd"))
	rig.Eventually(t, "the hub to answer", func() bool {
		if hub.Exited() {
			t.Fatalf("hubd: %v", hub.Wait())
		}
		return rig.Finish(t, command("hubctl", "status")).Code == 0
	})
	wantText(t, "sortie doctor", rig.Must(t, command("sortie", "doctor", "localhost")), "UDP")
	report := rig.MustBuild(t, command("sortie-bot", append(rig.ShortMatch(), "--hub", "localhost")...))
	wantText(t, "sortie-bot", report, "1 finished")
	rig.Eventually(t, "the match's result to be stored", func() bool {
		return strings.Contains(rig.Must(t, command("hubctl", "results")), "shooter")
	})
	t.Logf("%s%s", rig.Must(t, command("hubd", "--version")), report)
	rig.Must(t, command("hubctl", "shutdown"))
}

func TestShippedSourceByMakeInstall(t *testing.T) {
	t.Parallel()
	url, _ := publish(t)
	clone, prefix := rig.TempDir(t), rig.TempDir(t)
	rig.Must(t, exec.Command("git", "clone", url, clone))
	rig.MustBuild(t, exec.Command("make", "-C", clone, "install", "PREFIX="+prefix))
	rig.Check(t, os.RemoveAll(clone))
	playInstalled(t, filepath.Join(prefix, "bin"))
}

func TestShippedSourceByGoInstall(t *testing.T) {
	t.Parallel()
	url, commit := publish(t)
	download := exec.Command("go", "mod", "download")
	download.Dir = rig.Root(t)
	rig.MustBuild(t, download)
	modules := strings.TrimSpace(rig.Must(t, exec.Command("go", "env", "GOMODCACHE")))

	bin := rig.TempDir(t)
	install := exec.Command("go", "install")
	for _, program := range []string{"hub/cmd/hubd", "hub/cmd/hubctl", "roomd/cmd/roomd", "client/cmd/sortie", "client/cmd/sortie-bot"} {
		install.Args = append(install.Args, module+"/"+program+"@"+commit)
	}
	// Sortie comes from the URL through git, and its dependencies from the
	// cache. The namespace shows that nothing else is asked.
	install.Dir, install.Env = bin, append(os.Environ(),
		"GOBIN="+bin, "GOPRIVATE="+module, "GOSUMDB=off", "GOPROXY=file://"+modules+"/cache/download",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url."+url+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	rig.MustBuild(t, rig.NewNet(t).Enter(install))
	playInstalled(t, bin)
}

// The client's package, and the one that it depends on, host with no service.
func TestShippedClientHostsAGame(t *testing.T) {
	t.Parallel()
	root, n := rig.TempDir(t), rig.NewNet(t)
	t.Cleanup(func() { rig.KillUnder(t, root) })
	for _, name := range []string{"sortie", "sortie-server"} {
		rig.Must(t, exec.Command("dpkg-deb", "--extract", shipped(t, name+"_*_"+runtime.GOARCH+".deb"), root))
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(root, "usr/bin", name), args...)
		cmd.Dir, cmd.Env = root, []string{"HOME=" + root}
		return n.Enter(cmd)
	}
	w := startWindow(t, rig.StartDisplay(t, "640x360"), command("sortie", "--name", "Ada"))
	w.reach("Menu")
	w.press("Down", "Return")
	w.reach("Multiplayer")
	w.click(100, 310)
	w.hostPractice("At home")
	w.press("Return")
	w.reach("Playing")
	w.see("the ship at the start", cyanPaint, onTheLeft)
	guests := rig.Must(t, command("sortie-bot", "--hub", "localhost", "--join", "1", "--players", "3", "--duration", "5s"))
	wantText(t, "sortie-bot", guests, "3 joined and 0 were dropped")

	w.Signal(syscall.SIGINT)
	rig.Eventually(t, "the hub and its room to end with the client", func() bool { return len(rig.ProcessesUnder(root)) == 0 })
}

func TestShippedWindowsClientUnderWine(t *testing.T) {
	t.Parallel()
	rig.Need(t, "wine", "unzip", "xdotool", "xwd")
	zip := shipped(t, "sortie-*-windows-amd64.zip")
	dir := rig.TempDir(t)
	rig.Must(t, exec.Command("unzip", "-q", zip, "-d", dir))
	folder := filepath.Join(dir, strings.TrimSuffix(filepath.Base(zip), ".zip"))

	n := rig.NewNet(t)
	w := &window{t: t, display: rig.StartDisplay(t, "640x360")}
	wine := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		// The overrides keep Wine from offering to download .NET and a browser.
		cmd.Dir, cmd.Env = folder, slices.Concat(w.display, []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=",
			"SDL_VIDEODRIVER=windows", "SDL_RENDER_DRIVER=software",
		})
		return n.Enter(cmd)
	}
	t.Cleanup(func() {
		rig.Finish(t, wine("wineserver", "--kill")) // only that of this home
		rig.Finish(t, wine("wineserver", "--wait"))
	})
	rig.MustBuild(t, wine("wine", "wineboot", "--init"))
	library := filepath.Join(dir, ".wine/drive_c/windows/system32/bcryptprimitives.dll")
	if _, err := os.Stat(library); err != nil {
		rig.Must(t, exec.Command("x86_64-w64-mingw32-gcc", "-shared", "-o", library, "testdata/bcryptprimitives.c", "-ladvapi32"))
	}

	wantText(t, "the help", rig.Must(t, wine("wine", "sortie-console.exe", "--help")), "--hub")
	hub := rig.StartHub(t, rig.HubOptions{Net: n})
	wantText(t, "doctor", rig.Must(t, wine("wine", "sortie-console.exe", "doctor", hub.Addr)), "UDP")

	w.Process = rig.Start(t, wine("wine", "sortie.exe", "--hub", hub.Addr, "--name", "Wine"))
	rig.Eventually(t, "the Windows client's window", func() bool {
		if w.Exited() {
			t.Fatalf("sortie.exe: %v", w.Wait())
		}
		w.id = strings.TrimSpace(rig.Finish(t, w.tool("xdotool", "search", "--onlyvisible", "--name", "^Sortie - ")).Stdout)
		return w.id != ""
	})
	w.xdotool("windowmove", w.id, "0", "0", "windowfocus", "--sync", w.id)
	w.hostPractice("From Windows")
	w.press("Return")
	w.reach("Playing")
	w.see("the ship at the start", cyanPaint, onTheLeft)
	fly(w, w, cyanPaint, "Right", onTheRight)
	fly(w, w, cyanPaint, "Left", onTheLeft)

	t.Log("Linux bots join, and the match survives its room")
	bots := hub.Bots("--join", "1", "--players", "3")
	bots.WaitPlay(3, oneSecond)
	hub.Strike(hub.WaitPlaying(1)[0], syscall.SIGKILL)
	bots.WaitPlay(3, 3*oneSecond)
	rig.Eventually(t, "the new room to hear the Windows client", func() bool {
		return slices.ContainsFunc(hub.Players(), func(p rig.Player) bool { return p.Name == "Wine" && p.State == "playing" && p.RTT > 0 })
	})
	w.reach("Playing")
	if screenshots := os.Getenv("SORTIE_SCREENSHOTS"); screenshots != "" {
		file, err := os.Create(filepath.Join(screenshots, "wine.png"))
		rig.Check(t, err)
		defer file.Close()
		rig.Check(t, png.Encode(file, w.screenshot()))
	}
	wantFlawless(t, bots.Stop())
}
