package shooter

import (
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/view/shooter/audio"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// theme is a stage's look and music.
type theme struct {
	scenery *art.Scenery
	music   *sound.Music
}

var themes = [...]theme{
	rules.ThemeBelt:    {art.Belt, audio.Belt},
	rules.ThemeHollow:  {art.Hollow, audio.Hollow},
	rules.ThemeFoundry: {art.Foundry, audio.Foundry},
}

func themeOf(scene *rules.Scene) theme {
	if int(scene.Stage.Theme) < len(themes) {
		return themes[scene.Stage.Theme]
	}
	return themes[rules.ThemeBelt]
}

// boss is how one is announced.
type boss struct {
	name, advice string
	music        *sound.Music
}

var bosses = map[rules.Kind]boss{
	rules.KindDreadnought: {"DREADNOUGHT", "Shoot the golden core while it is open", audio.Boss},
	rules.KindWyrmHead:    {"WYRM", "Only its tail can be hurt", audio.Boss},
	rules.KindWarden:      {"WARDEN", "Break through its shields to the core", audio.Finale},
}

func bossOf(scene *rules.Scene) boss {
	if known, ok := bosses[scene.Boss.Kind]; ok {
		return known
	}
	return boss{"FLAGSHIP", "Shoot the golden core", audio.Boss}
}

// phaseOf returns the boss's phase, counted from 0.
func phaseOf(scene *rules.Scene) int { return min(max(scene.Boss.Phase, 1), art.Phases) - 1 }

// gift is how a pick-up looks, and what taking it says.
type gift struct {
	*art.Pickup
	name  string
	sound sound.Effect
}

var gifts = map[rules.Kind]gift{
	rules.KindSpreadUp:  {art.Spread, "SPREAD", audio.Upgrade},
	rules.KindLaserUp:   {art.Lance, "LASER", audio.Upgrade},
	rules.KindWaveUp:    {art.Wave, "WAVE", audio.Upgrade},
	rules.KindMissileUp: {art.Homing, "MISSILES", audio.Boost},
	rules.KindSpeedUp:   {art.Speed, "SPEED", audio.Boost},
	rules.KindShield:    {art.Shield, "SHIELD", audio.Shield},
	rules.KindLife:      {art.Life, "EXTRA SHIP", audio.Life},
}

// stuff is what a thing is made of, which decides how it ends.
type stuff uint8

const (
	machine stuff = iota
	flesh
	mineral
)

func stuffOf(kind rules.Kind) stuff {
	switch kind {
	case rules.KindWeaver, rules.KindSpore, rules.KindSnakeHead, rules.KindSnakeBody, rules.KindWyrmHead, rules.KindWyrmBody:
		return flesh
	case rules.KindRock, rules.KindBoulder, rules.KindShard, rules.KindSpike, rules.KindTerrain:
		return mineral
	default:
		return machine
	}
}
