package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// operationTimeout bounds a query or a transaction on a server that does answer.
	operationTimeout = 10 * time.Second
	deadlockTries    = 3
)

// PostgreSQL's error codes.
const (
	codeDeadlock    = "40P01"
	codeLockTimeout = "55P03"
	codeStoodStill  = "25P03"
	codeTooMany     = "53300"
	classConnection = "08"
	classShutdown   = "57P"
)

// run runs a query or a whole transaction, and again if it lost a deadlock.
func (s *server) run(ctx context.Context, operation func(context.Context) error) (err error) {
	for range deadlockTries {
		limited, cancel := context.WithTimeoutCause(ctx, operationTimeout, errSlow)
		err = s.guard(limited, operation)
		cancel()
		if code(err) != codeDeadlock {
			break
		}
	}
	return err
}

var errSlow = unavailable(noAnswer(operationTimeout))

// guard runs an operation for no longer than the session lasts.
func (s *server) guard(ctx context.Context, operation func(context.Context) error) error {
	session := s.session()
	if err := context.Cause(session); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(session, func() { cancel(context.Cause(session)) })()
	switch err := operation(ctx); {
	case err == nil || errors.Is(err, ErrNotFound) || errors.Is(err, ErrExists):
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case unreachable(err):
		return unavailable(err)
	default:
		return err
	}
}

var errSilent = errors.New("no answer")

func noAnswer(limit time.Duration) error { return fmt.Errorf("%w in %v", errSilent, limit) }

// unavailable puts the cause on one line: pgx gives one to each address that it tried.
func unavailable(why error) error {
	return fmt.Errorf("%w: %s", ErrUnavailable, strings.Join(strings.Fields(why.Error()), " "))
}

func code(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// unreachable tells a server that is away from one that refuses.
func unreachable(err error) bool {
	if code := code(err); code != "" {
		return code == codeTooMany || code == codeStoodStill || strings.HasPrefix(code, classConnection) || strings.HasPrefix(code, classShutdown)
	}
	return errors.As(err, new(net.Error)) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, errSilent)
}
