package cluster

import (
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sortie/sortie/hub/internal/lobby"
	"github.com/sortie/sortie/hub/internal/supervisor"
)

// bodies are all that crosses between hubs, by the name under which it is recorded.
// A room is also what the database keeps as a summary.
var bodies = map[string]any{
	"subscription": subscription{}, "update": update{}, "answer": answer[none]{}, "error": remoteError{}, "shipment": shipment{},
	"room": supervisor.Room{}, "spec": supervisor.Spec{}, "admit": admission{}, "admitted": supervisor.Admission{}, "remove": removal{},
	"move": relocation{}, "replays": supervisor.ReplayQuery{}, "replay": supervisor.Replay{}, "whisper": whisper{},
	"order": lobby.Order{}, "logs": logsRequest{},
}

// keys adds a line for each JSON key beneath a type.
func keys(lines map[string]bool, path string, t reflect.Type, top bool) {
	pointer := reflect.PointerTo(t)
	switch {
	case pointer.Implements(reflect.TypeFor[json.Marshaler]()), pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		lines[path+" "+t.String()] = true
	case t == reflect.TypeFor[supervisor.Room]() && !top:
		lines[path+" room"] = true
	case t.Kind() == reflect.Pointer:
		keys(lines, path, t.Elem(), false)
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array, t.Kind() == reflect.Map:
		keys(lines, path+"."+t.Kind().String(), t.Elem(), false)
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" && !field.Anonymous {
				name = field.Name
			}
			if field.IsExported() {
				keys(lines, strings.TrimSuffix(path+"."+name, "."), field.Type, false)
			}
		}
	default:
		lines[path+" "+t.Kind().String()] = true
	}
}

// Hubs of two releases meet in a rolling update, and JSON goes by Go's field names.
func TestHubsOfEarlierReleasesAreUnderstood(t *testing.T) {
	const path = "testdata/wire.txt"
	lines := map[string]bool{"protocol " + protocol: true}
	for name := range new(Cluster).methods() {
		lines["method "+service+name] = true
	}
	for name, cause := range causes {
		lines["cause "+name] = cause != nil
	}
	for _, transit := range []supervisor.Transit{supervisor.Held, supervisor.Arriving, supervisor.Departed} {
		lines[fmt.Sprint("transit ", transit)] = true
	}
	for name, body := range bodies {
		keys(lines, name, reflect.TypeOf(body), true)
	}
	recorded, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(recorded)) {
		if line = strings.TrimSpace(line); !lines[line] {
			t.Errorf("an earlier release relies on: %s", line)
		}
		delete(lines, line)
	}
	if len(lines) > 0 {
		t.Errorf("add these lines to %s:\n%s", path, strings.Join(slices.Sorted(maps.Keys(lines)), "\n"))
	}
}
