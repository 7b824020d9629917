package art

import "github.com/sortie/sortie/client/app/canvas"

// logoLetters spells SORTIE, each letter ten units high. A letter with a hole
// is one outline that goes in to the hole and comes back the same way.
var logoLetters = []struct {
	width   float64
	outline canvas.Path
}{
	{10, canvas.Polygon(2, 0, 10, 0, 10, 2.3, 2.9, 2.3, 2.9, 3.85, 8.2, 3.85, 10, 5.6, 10, 8, 8, 10, 0, 10, 0, 7.7, 7.1, 7.7, 7.1, 6.15, 1.8, 6.15, 0, 4.4, 0, 2)},
	{10, canvas.Polygon(2, 0, 8, 0, 10, 2, 10, 8, 8, 10, 2, 10, 0, 8, 0, 2, 2, 0, 2.9, 2.3, 2.9, 7.7, 7.1, 7.7, 7.1, 2.3, 2.9, 2.3)},
	{10, canvas.Polygon(0, 0, 8, 0, 10, 2, 10, 4.9, 8.2, 6.5, 10.3, 10, 7, 10, 5.1, 6.7, 2.9, 6.7, 2.9, 10, 0, 10, 0, 0, 2.9, 2.3, 2.9, 4.5, 7.1, 4.5, 7.1, 2.3, 2.9, 2.3)},
	{9.6, canvas.Polygon(0, 0, 9.6, 0, 9.6, 2.3, 6.25, 2.3, 6.25, 10, 3.35, 10, 3.35, 2.3, 0, 2.3)},
	{2.9, box(0, 0, 2.9, 10)},
	{9.4, canvas.Polygon(0, 0, 9.4, 0, 9.4, 2.3, 2.9, 2.3, 2.9, 3.85, 8, 3.85, 8, 6.15, 2.9, 6.15, 2.9, 7.7, 9.4, 7.7, 9.4, 10, 0, 10)},
}

// Logo is the game's name in chrome.
var Logo = canvas.NewSprite(820, 200, func(p *canvas.Pen) {
	const size, gap, width = 10.5, 1.3, 58.4
	blue := canvas.RGB(0x1f9dff)
	var letters []canvas.Path
	x := -width / 2
	for _, letter := range logoLetters {
		letters = append(letters, letter.outline.Moved(x, -5).Scaled(size, size).Leaning(0.25))
		x += letter.width + gap
	}
	for _, letter := range letters {
		p.Halo(letter, 18, blue.Light().Fade(0.55))
	}
	for _, letter := range letters {
		p.Fill(letter.Moved(4, 6), canvas.Solid(canvas.RGB(0x0a1c4a)))
	}
	sky, sea := canvas.Vertical(-50, canvas.White, 2, canvas.RGB(0x8fd4ff)), canvas.Vertical(2, canvas.RGB(0x1858c8), 52, canvas.RGB(0x7ff0ff))
	for _, letter := range letters {
		p.Plate(letter, 3, func(x, y float64) canvas.Color { return sky(x, y).Mix(sea(x, y), y/2) })
	}
	streak := canvas.Polygon(-370, 73, 300, 69, 290, 75)
	p.Halo(streak, 6, ember.Light())
	p.Fill(streak, canvas.Horizontal(-370, blood.Fade(0.3), 280, canvas.RGB(0xffd070)))
})
