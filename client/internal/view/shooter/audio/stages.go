package audio

// Each stage's music.
var (
	Belt    = belt.arrange()
	Hollow  = hollow.arrange()
	Foundry = foundry.arrange()
)

const (
	beltCall   = "E5:6 B4:2 E5:2 F#5:2 G5:4 | G5:6 E5:2 C5:4 E5:2 G5:2 | B5:6 A5:2 G5:4 D5:4 | F#5:6 G5:2 A5:8 | "
	beltAnthem = "D5:3 G5:3 B5:6 A5:2 G5:2 | A5:6 F#5:2 D5:6 .:2 | E5:3 G5:3 B5:6 A5:2 B5:2 | C6:6 B5:2 G5:6 .:2 | "
)

var (
	beltVerse  = backing{bass: "[R:2 R R O:2 R:2]2", arpeggio: "[R F O F]4", pad: "P:16", drums: rock, fill: tomFill}
	beltChorus = backing{bass: "[R:2 O:2]3 F:2 O:2", arpeggio: "[R T F O X O F T]2", pad: "P!:3 P!:3 P!:10", drums: disco, fill: tomFill}
)

// belt is a march in E minor, whose chorus rises into G major.
var belt = score{
	tempo: 144, lead: trumpet, soft: flute, bass: pickedBass, arpeggio: pluck, pad: violins, drums: 0.31,
	sections: []section{
		{chords: "Em Em C D", backing: backing{bass: "[R:2]8", arpeggio: "[R F O X]4", pad: "P:16", drums: "[k+h:2 h?:2]4", fill: snareRoll}},
		{chords: "Em C G D Em C Am B", backing: beltVerse, tune: beltCall +
			"E5:6 B4:2 E5:2 F#5:2 G5:4 | G5:4 A5:2 B5:2 C6:6 B5:2 | A5:6 G5:2 E5:4 A5:4 | F#5:8 D#5:4 B4:4"},
		{chords: "Em C G D C D Em Em", backing: beltVerse, tune: beltCall +
			"E5:4 G5:4 C6:6 B5:2 | A5:4 F#5:4 D5:4 F#5:2 G5:2 | E5:14 .:2 | .:8 G4:2 A4:2 B4:2 D5:2"},
		{
			chords: "Am Bm C G Am Bm C D", quiet: true, backing: backing{bass: "R:6 R:2 F:6 R:2", arpeggio: "[R:2 F:2 O:2 X:2]2", pad: "P:16", drums: halfTime, fill: snareRoll},
			tune: "C5:6 B4:2 A4:4 E5:4 | D5:6 C#5:2 B4:4 F#5:4 | E5:6 D5:2 C5:4 G5:4 | D5:12 B4:4 | " +
				"C5:4 E5:4 A5:6 G5:2 | F#5:4 D5:4 B5:6 A5:2 | G5:4 E5:4 G5:4 C6:4 | A5:12 .:4",
		},
		{chords: "G D Em C G D C D", backing: beltChorus, tune: beltAnthem +
			"D5:3 G5:3 B5:6 C6:2 D6:2 | D6:6 A5:2 F#5:4 A5:4 | G5:6 E5:2 G5:4 C6:4 | A5:12 .:4"},
		{chords: "G D Em C Am D G G", backing: beltChorus, tune: beltAnthem +
			"A5:3 C6:3 E6:6 D6:2 C6:2 | D6:6 A5:2 F#5:4 A5:4 | G5:16 | -:8 .:8"},
		{
			chords: "C D Bm Em Am Em C B", quiet: true, backing: backing{bass: "R:3 R:3 R:2 R:3 R:3 F:2", arpeggio: "[O F T R]4", pad: "P:16", drums: ticking, fill: tomFill},
			tune: "G5:12 E5:4 | F#5:12 D5:4 | F#5:8 B5:8 | G5:12 E5:4 | E5:8 C5:4 E5:4 | B4:8 E5:4 G5:4 | G5:8 E5:8 | F#5:8 D#5:8",
		},
	},
}

const hollowCall = "A4:4 D5:4 F5:6 E5:2 | D5:12 Bb4:4 | G4:4 Bb4:4 D5:6 F5:2 | "

var hollowWalk = backing{bass: "R:6 R:2 .:2 F:4 O:2", arpeggio: "R:2 F:2 O:2 X:3 O:3 F:2 T:2", pad: "P:16", drums: tribal, fill: "k:3 l?:3 w?:2 t? t? t?:2 l? l? l:2"}

// hollow is a slow dance in D minor, which strays into far chords.
var hollow = score{
	tempo: 100, lead: flute, soft: bell, bass: roundBass, arpeggio: droplet, pad: choir, drums: 0.3,
	sections: []section{
		{chords: "Dm Dm", quiet: true, backing: backing{bass: "R:16", arpeggio: "R:3 F:3 O:3 X:3 O:2 F:2", pad: "P:16", drums: "k?:3 k?:13"}},
		{chords: "Dm Bb Gm A Dm Bb Eb A", quiet: true, backing: hollowWalk, tune: hollowCall +
			"E5:8 C#5:8 | A4:4 D5:4 F5:4 A5:4 | Bb5:8 F5:6 D5:2 | G5:6 F5:2 Eb5:4 Bb4:4 | C#5:8 A4:8"},
		{chords: "Dm Bb Gm A Gm Dm A Dm", backing: hollowWalk, tune: hollowCall +
			"E5:8 A5:8 | Bb5:6 A5:2 G5:4 D5:4 | F5:6 E5:2 D5:4 A4:4 | C#5:4 E5:4 A5:4 G5:2 E5:2 | D5:14 .:2"},
		{
			chords: "F C Gm Dm Bb F Gm A", backing: backing{bass: "R:3 R:3 F:2 R:3 O:3 F:2", arpeggio: "[R F O X]2 [F O X O]2", pad: "P!:16", drums: halfTime, fill: tomFill},
			tune: "A5:6 G5:2 F5:4 C6:4 | G5:10 E5:2 G5:2 A5:2 | Bb5:6 A5:2 G5:4 D6:4 | A5:12 F5:4 | " +
				"F5:4 Bb5:4 D6:6 C6:2 | C6:6 Bb5:2 A5:4 F5:4 | G5:4 Bb5:4 D6:4 Bb5:4 | A5:8 C#6:8",
		},
		{
			chords: "Dm Bbm Dm Fm Dm Bbm Gm A", quiet: true, backing: backing{bass: "R:12 R:4", arpeggio: "O:3 F:3 T:10", pad: "P:16", drums: "k:3 k?:7 w?:3 w?:3"},
			tune: "D6:6 A5:6 F5:4 | Db6:6 Bb5:6 F5:4 | D6:6 A5:6 F5:4 | C6:6 Ab5:6 F5:4 | A5:6 F5:6 D5:4 | Bb5:6 F5:6 Db5:4 | D5:8 G5:8 | E5:16",
		},
	},
}

const (
	foundryRiff = "C5:2 . C5 . C5 Eb5:2 G5:3 F5 Eb5:2 C5:2 | G4:2 Bb4:2 C5:8 .:4 | C5:2 . C5 . C5 Eb5:2 Ab5:3 G5 Eb5:2 C5:2 | "
	foundryHook = "Ab5:6 G5:2 Ab5:4 C6:4 | Bb5:6 F5:2 D5:4 F5:4 | G5:6 F5:2 G5:4 Bb5:4 | C6:6 G5:2 Eb5:8 | "
)

var (
	foundryGrind = backing{bass: "R R O R R O R R O R R O R R F O", arpeggio: "[. . O . . F . O]2", pad: "P:2 .:4 P:2 .:8", drums: breakbeat, fill: tomFill}
	foundryDrive = backing{bass: "[R? R O R]4", arpeggio: "[R F O X O F]2 R F O X", pad: "P:3 P:3 P:4 P:2 P:4", drums: disco, fill: snareRoll}
)

// foundry is a riff in C minor, on an engine of semiquavers.
var foundry = score{
	tempo: 160, lead: guitar, soft: reed, bass: growlBass, arpeggio: anvil, pad: trombone, drums: 0.31,
	sections: []section{
		{chords: "Cm Cm Cm G", backing: backing{bass: foundryGrind.bass, arpeggio: foundryGrind.arpeggio, drums: "[k:2 w? h?]4", fill: snareRoll}},
		{chords: "Cm Cm Ab Bb Cm Cm Ab G", backing: foundryGrind, tune: foundryRiff + "D5:3 F5:3 Bb4:6 .:4 | " + foundryRiff + "D5:3 B4:3 G4:10"},
		{chords: "Cm Cm Ab Bb Fm Cm Db G", backing: foundryGrind, tune: foundryRiff +
			"F5:3 Bb5:3 F5:6 D5:2 Eb5:2 | F5:3 Ab5:3 C6:4 Bb5:2 Ab5:4 | G5:3 Eb5:3 C5:6 Eb5:4 | F5:3 Ab5:3 Db6:6 Ab5:4 | B5:6 G5:6 D5:4"},
		{chords: "Ab Bb Gm Cm Fm Ab G G", backing: foundryDrive, tune: foundryHook +
			"F5:4 Ab5:4 C6:6 Bb5:2 | Ab5:4 C6:4 Eb6:6 C6:2 | D6:12 B5:4 | G5:12 .:4"},
		{
			chords: "Cm Db Cm Bb Cm Db Fm G", quiet: true, backing: backing{bass: "R:3 R:3 R:4 O R R:2 F:2", arpeggio: "[O . O F]4", pad: "P?:16", drums: halfTime, fill: snareRoll},
			tune: "G4:6 C5:6 Eb5:4 | F5:10 Db5:6 | Eb5:6 C5:6 G4:4 | Bb4:10 D5:6 | G4:6 C5:6 Eb5:4 | F5:6 Ab5:10 | Ab5:6 F5:6 C5:4 | D5:8 G5:8",
		},
		{
			chords: "Cm Bb Ab Bb Cm Bb Ab G", backing: foundryGrind,
			tune: "[C5 Eb5 G5 C6]2 G5:4 Eb5:4 | [Bb4 D5 F5 Bb5]2 F5:4 D5:4 | [Ab4 C5 Eb5 Ab5]2 C6:6 Bb5:2 | Bb5:8 F5:8 | " +
				"[C6 G5 Eb5 G5]2 C6:4 Eb6:4 | [D6 Bb5 F5 Bb5]2 D6:8 | [C6 Ab5 Eb5 Ab5]2 C6:4 Ab5:4 | B5:8 D6:8",
		},
		{chords: "Ab Bb Gm Cm Fm G Cm Cm", backing: foundryDrive, tune: foundryHook +
			"F5:4 Ab5:4 C6:6 Ab5:2 | G5:4 B5:4 D6:6 B5:2 | C6:16 | -:6 .:10"},
	},
}
