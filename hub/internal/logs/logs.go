// Package logs keeps the hub's log to a bounded size, whatever its clients do.
package logs

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"github.com/sortie/sortie/protocol/wire"
)

const (
	// maxValue is the longest value in a line, in bytes.
	maxValue = 1024
	// Each message has its own allowance, so a flood of one hides no other.
	linesPerSecond = 10
	lineBurst      = 500
)

// New returns a logger that writes JSON or key=value lines. It cuts long values
// short, and drops repeats of a message that comes too often; the next line
// that passes counts them as "suppressed".
func New(w io.Writer, json bool, level slog.Leveler) *slog.Logger {
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: clip}
	var lines slog.Handler = slog.NewTextHandler(w, options)
	if json {
		lines = slog.NewJSONHandler(w, options)
	}
	return slog.New(limited{lines, &allowances{byMessage: map[string]*allowance{}}})
}

func clip(_ []string, attr slog.Attr) slog.Attr {
	_, isError := attr.Value.Any().(error)
	if attr.Value.Kind() != slog.KindString && !isError {
		return attr
	}
	text := attr.Value.String()
	if len(text) > maxValue {
		text = strings.ToValidUTF8(text[:maxValue], "") + "…"
	}
	return slog.String(attr.Key, wire.Printable(strings.ReplaceAll(text, "\n", "; ")))
}

type limited struct {
	slog.Handler
	allowances *allowances
}

// allowances is bounded because messages are constants.
type allowances struct {
	mu        sync.Mutex
	byMessage map[string]*allowance
}

type allowance struct {
	lines      *rate.Limiter
	suppressed int
}

// take reports whether a line may be written, and how many before it were not.
func (a *allowances) take(message string) (allowed bool, suppressed int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	mine := a.byMessage[message]
	if mine == nil {
		mine = &allowance{lines: rate.NewLimiter(linesPerSecond, lineBurst)}
		a.byMessage[message] = mine
	}
	if !mine.lines.Allow() {
		mine.suppressed++
		return false, 0
	}
	suppressed, mine.suppressed = mine.suppressed, 0
	return true, suppressed
}

func (l limited) Handle(ctx context.Context, record slog.Record) error {
	allowed, suppressed := l.allowances.take(record.Message)
	if !allowed {
		return nil
	}
	if suppressed > 0 {
		record = record.Clone()
		record.AddAttrs(slog.Int("suppressed", suppressed))
	}
	return l.Handler.Handle(ctx, record)
}

func (l limited) WithAttrs(attrs []slog.Attr) slog.Handler {
	return limited{l.Handler.WithAttrs(attrs), l.allowances}
}

func (l limited) WithGroup(name string) slog.Handler {
	return limited{l.Handler.WithGroup(name), l.allowances}
}
