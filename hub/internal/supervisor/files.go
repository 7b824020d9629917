package supervisor

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

// maxOffered is how many of a folder's files are on offer: the first by name.
const maxOffered = 200

// optionFiles are the files that the operator has put in the folders which games
// name, such as "stages". They are looked at afresh for each request.
type optionFiles struct{ dir string }

// offer adds the files on offer to the choices of each option that takes them.
func (f optionFiles) offer(info game.Info) game.Info {
	info.Options = slices.Clone(info.Options)
	for i, option := range info.Options {
		info.Options[i].Choices = slices.Concat(option.Choices, f.names(option))
	}
	return info
}

// names leaves out hidden files, editors' backups, names that are unfit to show,
// and those that a built-in choice has taken.
func (f optionFiles) names(option game.Option) (names []string) {
	if !isPlainName(option.Folder) || slices.Contains(ownFolders, option.Folder) {
		return nil
	}
	folder := filepath.Join(f.dir, option.Folder)
	entries, _ := os.ReadDir(folder) // With no folder there is nothing on offer.
	for _, entry := range entries {
		name := entry.Name()
		if !isPlainName(name) || strings.HasSuffix(name, "~") || slices.Contains(option.Choices, name) {
			continue
		}
		if info, err := os.Stat(filepath.Join(folder, name)); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if names = append(names, name); len(names) == maxOffered {
			break
		}
	}
	return names
}

func isPlainName(name string) bool {
	return name != "" && name[0] != '.' && !strings.Contains(name, "/") && wire.CheckText("", name, play.MaxName) == nil
}

// resolve checks a new room's options, and reads the files that they name. Only a
// name on offer is ever made into a path. The room checks the contents.
func (f optionFiles) resolve(info game.Info, given game.Options) (game.Options, map[string][]byte, error) {
	options, err := f.offer(info).Resolve(given)
	if err != nil {
		return nil, nil, err
	}
	files := map[string][]byte{}
	for _, option := range info.Options {
		name := options[option.Key]
		if option.Folder == "" || len(option.Choices) == 0 || slices.Contains(option.Choices, name) {
			continue
		}
		if files[option.Key], err = readOptionFile(filepath.Join(f.dir, option.Folder, name)); err != nil {
			// Players see this, so it must not hold the hub's paths.
			if inner := (*fs.PathError)(nil); errors.As(err, &inner) {
				err = inner.Err
			}
			return nil, nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return options, files, nil
}

func readOptionFile(path string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, game.MaxFileSize+1))
	if len(data) > game.MaxFileSize {
		return nil, fmt.Errorf("the file is larger than the limit of %d KiB", game.MaxFileSize>>10)
	}
	return data, err
}
