package text

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
)

const (
	// maxLine is the longest command, in bytes, with its line end.
	maxLine = 4096
	// typeAhead is how many lines are read before they are needed.
	typeAhead = 64
)

// inputLine is a line of input, or the failure that ended the input.
type inputLine struct {
	number  int
	text    string
	tooLong bool
	failure error
}

func deliver(ctx context.Context, lines chan<- inputLine, line inputLine) bool {
	select {
	case lines <- line:
		return true
	case <-ctx.Done():
		return false
	}
}

// readLines reads a script, and closes lines at its end.
func readLines(ctx context.Context, in io.Reader, lines chan<- inputLine) {
	defer close(lines)
	reader := bufio.NewReaderSize(in, maxLine)
	for number := 1; ; number++ {
		data, err := reader.ReadSlice('\n')
		line := inputLine{number: number, text: strings.TrimPrefix(string(data), "\ufeff")}
		for errors.Is(err, bufio.ErrBufferFull) {
			line.tooLong = true
			_, err = reader.ReadSlice('\n')
		}
		if !errors.Is(err, io.EOF) {
			line.failure = err
		}
		if !deliver(ctx, lines, line) || err != nil {
			return
		}
	}
}
