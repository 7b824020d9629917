package audio

// The stings, which play once.
var (
	Cleared  = cleared.arrange()
	Victory  = victory.arrange()
	GameOver = gameOver.arrange()
)

var (
	fanfare   = backing{bass: "R:3 R:3 R:2 F:4 O:4", arpeggio: "[R T F O]4", pad: "P!:3 P!:3 P!:10", drums: "k+s:3 k+s:3 k+s:2 t t l l s s s s"}
	lastChord = backing{bass: "R:12 .:4", arpeggio: "R T F O X:12", pad: "P!:14 .:2", drums: "k+l:16"}
)

var cleared = score{
	tempo: 176, lead: trumpet, soft: bell, bass: pickedBass, arpeggio: pluck, pad: violins, drums: 0.25, once: true,
	sections: []section{
		{chords: "C D", backing: fanfare, tune: "G4:2 C5:2 E5:2 G5:6 E5:2 G5:2 | A4:2 D5:2 F#5:2 A5:6 F#5:2 A5:2"},
		{chords: "E", backing: lastChord, tune: "G#5+B5:14 .:2"},
	},
}

var victory = score{
	tempo: 168, lead: trumpet, soft: bell, bass: pickedBass, arpeggio: pluck, pad: violins, drums: 0.25, once: true,
	sections: []section{
		{chords: "G Eb F", backing: fanfare, tune: "D5:3 G5:3 B5:6 A5:2 G5:2 | Eb5:3 G5:3 Bb5:6 G5:2 Bb5:2 | F5:3 A5:3 C6:6 A5:2 C6:2"},
		{chords: "G D Em C D", backing: beltChorus, tune: beltAnthem + "A5:4 D6:4 A5:2 B5:2 C6:2 A5:2"},
		{chords: "G", backing: lastChord, tune: "G5+B5:16"},
	},
}

var gameOver = score{
	tempo: 132, lead: flute, soft: flute, bass: roundBass, arpeggio: droplet, pad: violins, drums: 0.3, once: true,
	sections: []section{{
		chords: "Am B Em", quiet: true, tune: "E5:6 C5:6 A4:4 | B4:6 F#4:6 D#4:4 | E4:16",
		backing: backing{bass: "R:16", arpeggio: "O:4 F:4 T:4 R:4", pad: "P:16", drums: "l:3 l?:13"},
	}},
}
