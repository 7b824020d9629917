package audio

// The music of the boss fights. Finale is for the last boss.
var (
	Boss   = boss.arrange()
	Finale = finale.arrange()
)

const (
	bossThreat = "A4:3 A4:3 E5:2 .:2 C5:2 B4:2 A4:2 | Bb4:3 Bb4:3 F5:6 D5:2 Bb4:2 | A4:3 A4:3 E5:2 .:2 A5:2 G5:2 E5:2 | "
	bossStand  = "A5:8 F5:4 A5:4 | B5:8 G5:4 B5:4 | C6:6 B5:2 A5:4 E5:4 | "
)

var (
	bossCharge = backing{bass: "[R:2 R R]3 O R F R", arpeggio: "[O F R F]4", pad: "P!:3 P!:3 P!:2 .:8", drums: gallop, fill: tomFill}
	bossSurge  = backing{bass: "[R R O R]4", arpeggio: "[R T F O]2 [X O F T]2", pad: "P:6 P:6 P:4", drums: breakbeat, fill: snareRoll}
)

// boss leans on the half step above A.
var boss = score{
	tempo: 168, lead: reed, soft: flute, bass: growlBass, arpeggio: pluck, pad: trombone, drums: 0.29,
	sections: []section{
		{chords: "Am Bb Am Bb", backing: bossCharge},
		{chords: "Am Bb Am Gm Am Bb Am E", backing: bossCharge, tune: bossThreat + "G5:6 D5:6 Bb4:4 | " + bossThreat + "G#5:6 E5:6 B4:4"},
		{
			chords: "Dm Eb Dm Cm Dm Bb F E", backing: bossCharge,
			tune: "D5:3 D5:3 A5:2 .:2 F5:2 E5:2 D5:2 | Eb5:3 Eb5:3 Bb5:6 G5:2 Eb5:2 | D5:3 D5:3 A5:2 .:2 D6:2 C6:2 A5:2 | C6:6 G5:6 Eb5:4 | " +
				"F5:3 A5:3 D6:10 | D6:3 Bb5:3 F5:10 | F5:3 A5:3 C6:6 A5:4 | B5:8 G#5:8",
		},
		{chords: "F G Am Am F G E E", backing: bossSurge, tune: bossStand +
			"A5:12 E5:2 G5:2 | F5:4 A5:4 C6:8 | D6:6 C6:2 B5:4 G5:4 | G#5:8 B5:8 | E6:12 .:4"},
		{
			chords: "Am Fm Am Fm Dm Bb E E", quiet: true, backing: backing{bass: "[R:2]8", arpeggio: "[R . O F]4", pad: "P?:16", drums: "k:3 l:3 k:2 s:4 t? t? l:2", fill: snareRoll},
			tune: "E5:12 C5:4 | F5:8 Ab5:8 | A5:12 E5:4 | Ab5:8 C6:8 | D6:8 A5:8 | Bb5:8 F5:8 | G#5:16 | B5:12 .:4",
		},
		{chords: "F G Am Am Dm E Am E", backing: bossSurge, tune: bossStand +
			"C6:8 E6:8 | D6:6 A5:2 F5:4 A5:4 | G#5:4 B5:4 E6:4 D6:2 B5:2 | A5:16 | [E5 G#5 B5 G#5]2 E5:4 B4:4"},
	},
}

const finaleFall = "B5:4 F#5:2 D5:2 B4:2 D5:2 F#5:4 | A#5:4 F#5:2 C#5:2 A#4:2 C#5:2 F#5:4 | A5:4 E5:2 C#5:2 A4:2 C#5:2 E5:4 | G#5:6 E5:6 B4:4 | "

// finale falls by half steps from B minor, and then brings back the first stage's
// chorus, in D major.
var finale = score{
	tempo: 174, lead: trumpet, soft: bell, bass: growlBass, arpeggio: anvil, pad: trombone, drums: 0.29,
	sections: []section{
		{chords: "Bm C Bm F#", backing: bossCharge},
		{chords: "Bm F# A E G D Em F#", backing: bossSurge, tune: finaleFall +
			"G5:4 D5:2 B4:2 D5:4 G5:4 | F#5:4 D5:2 A4:2 D5:4 F#5:4 | E5:3 G5:3 B5:6 G5:4 | A#5:8 F#5:8"},
		{chords: "Bm F# A E G Em F# Bm", backing: bossCharge, tune: finaleFall +
			"G5:3 B5:3 D6:6 B5:4 | E6:6 B5:6 G5:4 | F#5:3 A#5:3 C#6:6 A#5:4 | B5:12 .:4"},
		{
			chords: "Em Bm C G Em Bm G A", quiet: true, backing: backing{bass: "R:6 R:6 R:2 O:2", arpeggio: "[R F O X]4", pad: "P:16", drums: halfTime, fill: snareRoll},
			tune: "G5:8 B5:8 | F#5:12 D5:4 | E5:8 G5:8 | D5:12 B4:4 | E5:4 G5:4 B5:8 | D6:8 B5:4 F#5:4 | G5:8 B5:8 | C#6:8 E6:8",
		},
		{chords: "D A Bm G D A G A", backing: beltChorus, tune: ">-5 " + beltAnthem +
			"D5:3 G5:3 B5:6 C6:2 D6:2 | D6:6 A5:2 F#5:4 A5:4 | G5:6 E5:2 G5:4 C6:4 | A5:12 .:4 >0"},
		{chords: "D A Bm G Em G F# F#", backing: beltChorus, tune: ">-5 " + beltAnthem +
			">0 E5:3 G5:3 B5:6 A5:2 G5:2 | G5:4 B5:4 D6:8 | C#6:8 A#5:8 | F#5:12 .:4"},
	},
}
