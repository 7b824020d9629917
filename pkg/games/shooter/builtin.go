package shooter

import (
	_ "embed" // for the stages
	"fmt"
	"strings"
	"sync"
)

var (
	//go:embed stages/belt.toml
	beltFile string
	//go:embed stages/hollow.toml
	hollowFile string
	//go:embed stages/foundry.toml
	foundryFile string
)

// builtIn is a stage of the campaign. It is parsed when a match first needs it.
type builtIn struct {
	name, text string
	stage      func() *stage
}

var builtIns = [...]builtIn{newBuiltIn("belt", beltFile), newBuiltIn("hollow", hollowFile), newBuiltIn("foundry", foundryFile)}

func newBuiltIn(name, text string) builtIn {
	return builtIn{name, text, sync.OnceValue(func() *stage {
		s, err := parseStage(name+".toml", []byte(text))
		if err != nil {
			panic(err)
		}
		s.source = text // which takes no memory
		return s
	})}
}

func builtInNames() (names []string) {
	for _, b := range builtIns {
		names = append(names, b.name)
	}
	return names
}

// builtInStages returns the stage with a name, or the whole campaign.
func builtInStages(name string) (stages []*stage) {
	for _, b := range builtIns {
		if name == b.name || name == wholeCampaign {
			stages = append(stages, b.stage())
		}
	}
	return stages
}

// savedStage returns the stage whose text a save holds.
func savedStage(text []byte) (*stage, error) {
	for _, b := range builtIns {
		if string(text) == b.text {
			return b.stage(), nil
		}
	}
	return parseStage("its stage", text)
}

// BuiltInFile returns the file of a built-in stage, for a player to copy and
// change. key is that of the option, "stage".
func (Game) BuiltInFile(key, name string) ([]byte, error) {
	for _, b := range builtIns {
		if key == optionStage && name == b.name {
			return []byte(b.text), nil
		}
	}
	return nil, fmt.Errorf("the shooter has no built-in %s %q; its stages are %s", key, name, strings.Join(builtInNames(), ", "))
}
