package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// atLeast comes before the value of a limit, which may grow.
	atLeast = " >= "
	// onlyOn comes before the system for which a line holds, if not for all.
	onlyOn = " // on "
)

// facts is a set of lines.
type facts struct{ lines map[string]bool }

func (f *facts) add(format string, args ...any) {
	if f.lines == nil {
		f.lines = map[string]bool{}
	}
	f.lines[strings.TrimSpace(fmt.Sprintf(format, args...))] = true
}

func (f *facts) sorted() []string { return slices.Sorted(maps.Keys(f.lines)) }

// keep reports whether the facts make good a line that was promised.
func (f *facts) keep(promised string) bool {
	everywhere, _, _ := strings.Cut(promised, onlyOn)
	if f.lines[promised] || f.lines[everywhere] {
		return true
	}
	limit, value, isLimit := strings.Cut(promised, atLeast)
	was, isNumber := new(big.Rat).SetString(value)
	if !isLimit || !isNumber {
		return false
	}
	for line := range f.lines {
		if value, same := strings.CutPrefix(line, limit+atLeast); same {
			now, isNumber := new(big.Rat).SetString(value)
			return isNumber && now.Cmp(was) >= 0
		}
	}
	return false
}

func readRecord(dir, kind string) (*facts, error) {
	text, err := os.ReadFile(filepath.Join(dir, kind+".txt"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	recorded := new(facts)
	for line := range strings.Lines(string(text)) {
		if strings.TrimSpace(line) != "" {
			recorded.add("%s", line)
		}
	}
	return recorded, nil
}

// compare returns the recorded lines that no longer hold, and the facts that
// are not recorded. Each starts with the name of its file.
func compare(dir string, now map[string]*facts) (broken, added []string, err error) {
	for _, kind := range slices.Sorted(maps.Keys(now)) {
		recorded, err := readRecord(dir, kind)
		if err != nil {
			return nil, nil, err
		}
		for _, line := range recorded.sorted() {
			if !now[kind].keep(line) {
				broken = append(broken, kind+".txt: "+line)
			}
		}
		for _, line := range now[kind].sorted() {
			if !recorded.lines[line] {
				added = append(added, kind+".txt: "+line)
			}
		}
	}
	return broken, added, nil
}

func errBroken(lines []string) error {
	return fmt.Errorf("these promises in scripts/promises/record no longer hold:\n\t%s\n"+
		"Keep the old form working, and add the new one beside it. CONTRIBUTING.md says more", strings.Join(lines, "\n\t"))
}

// record adds the new facts to the files. It writes nothing while a promise is broken.
func record(dir string, now map[string]*facts) (added []string, err error) {
	broken, added, err := compare(dir, now)
	if err != nil {
		return nil, err
	}
	if len(broken) > 0 {
		return nil, errBroken(broken)
	}
	for kind, holding := range now {
		all, err := readRecord(dir, kind)
		if err != nil {
			return nil, err
		}
		for line := range holding.lines {
			all.add("%s", line)
		}
		if err := os.WriteFile(filepath.Join(dir, kind+".txt"), []byte(strings.Join(all.sorted(), "\n")+"\n"), 0o644); err != nil {
			return nil, err
		}
	}
	return added, nil
}
