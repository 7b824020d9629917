package main

import (
	"fmt"
	"net"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs testdata/*.txtar. In each, $BASE is the rooms' port base and
// $SORTIE_LISTEN a free address.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			base := claimPorts(env.Defer)
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("BASE", strconv.Itoa(base))
			env.Setenv("SORTIE_LISTEN", fmt.Sprint("127.0.0.1:", base+1))
			env.Setenv("SORTIE_ROOM_PORT_BASE", strconv.Itoa(base))
			env.Setenv("SORTIE_DATA_DIR", "data")
			env.Defer(func() { killRooms(env.WorkDir) })
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// until PROGRAM ARG... runs it until it succeeds.
			"until": func(ts *testscript.TestScript, _ bool, args []string) {
				for deadline := time.Now().Add(patience); ts.Exec(args[0], args[1:]...) != nil; time.Sleep(20 * time.Millisecond) {
					if time.Now().After(deadline) {
						ts.Fatalf("%s never succeeded", args)
					}
				}
			},
			// status N PROGRAM ARG... runs it, and checks its exit status.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
					ts.Fatalf("got %v", err)
				}
			},
			// occupy ADDRESS listens there until the script ends.
			"occupy": func(ts *testscript.TestScript, _ bool, args []string) {
				listener, err := net.Listen("tcp", args[0])
				ts.Check(err)
				ts.Defer(func() { _ = listener.Close() })
			},
		},
	})
}
