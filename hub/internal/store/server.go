package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/sortie/sortie/hub/internal/wait"
)

const (
	// hubLock is the key of an advisory lock, "sortie" in ASCII, that hubs share and
	// a copy takes alone. One hub at a time has migrationLock.
	hubLock       = 0x736f72746965
	migrationLock = hubLock + 1
	// lockWait outlasts a hub that has just been told to stop.
	lockWait = time.Second
	// lockExpiry is when the server frees the lock of a hub that has gone silent.
	lockExpiry = 15 * time.Second

	// The server is asked for a sign of life at each pulse, and has answerTimeout to give it.
	pulse         = 250 * time.Millisecond
	answerTimeout = 3 * time.Second
	// connectTimeout covers connecting and taking the lock.
	connectTimeout = 10 * time.Second
)

var errTaken = errors.New("another hub is using it, or data is being copied into it")

// server watches a PostgreSQL server, over the one connection that holds the
// hub's lock. When that fails, operations under way end and new ones fail at
// once, until the lock is taken again.
type server struct {
	config         *pgx.ConnConfig
	reader, writer *sql.DB
	stop           func()

	current atomic.Pointer[context.Context]
}

// session ends, with the cause, when the lock that is now held is lost.
func (s *server) session() context.Context { return *s.current.Load() }

func (s *server) beginSession() (end func(why error)) {
	ctx, cancel := context.WithCancelCause(context.Background())
	s.current.Store(&ctx)
	return func(why error) { cancel(unavailable(why)) }
}

func (s *server) fail(why error) {
	ctx, cancel := context.WithCancelCause(context.Background())
	cancel(unavailable(why))
	s.current.Store(&ctx)
}

func (s *server) start(ctx context.Context, resuming bool, log *slog.Logger) error {
	conn, err := s.attach(ctx)
	if err != nil && (!resuming || !unreachable(err)) {
		return err
	}
	var end func(error)
	if err == nil {
		end = s.beginSession()
	} else {
		s.fail(err)
		log.Error("starting without the database", "error", err)
	}
	life, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() { s.watch(life, conn, end, log) })
	s.stop = func() {
		cancel()
		watching.Wait()
	}
	return nil
}

// watch keeps the lock until ctx ends. conn is nil if the lock has yet to be taken.
func (s *server) watch(ctx context.Context, conn *pgx.Conn, end func(error), log *slog.Logger) {
	for {
		if conn != nil {
			err := hold(ctx, conn)
			end(err)
			if ctx.Err() != nil {
				return
			}
			log.Error("the database is unavailable", "error", err)
		}
		if conn = s.reattach(ctx, log); conn == nil {
			return
		}
		end = s.beginSession()
		log.Info("the database is back")
	}
}

// hold returns when the server fails to answer or ctx ends, and closes conn.
func hold(ctx context.Context, conn *pgx.Conn) error {
	defer hangUp(conn)
	for wait.Sleep(ctx, pulse) {
		if err := ping(ctx, conn); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// reattach returns nil only when ctx ends.
func (s *server) reattach(ctx context.Context, log *slog.Logger) *pgx.Conn {
	for logged := ""; wait.Sleep(ctx, pulse); {
		conn, err := s.attach(ctx)
		if err == nil {
			return conn
		}
		s.fail(err)
		if !unreachable(err) && ctx.Err() == nil && err.Error() != logged {
			logged = err.Error()
			log.Error("the database answers, but cannot be used", "error", err)
		}
	}
	return nil
}

// attach takes the lock and checks the schema, which may have changed while the
// lock was free.
func (s *server) attach(ctx context.Context) (*pgx.Conn, error) {
	conn, err := s.lock(ctx, "pg_advisory_lock_shared")
	if err != nil {
		return nil, err
	}
	for _, db := range []*sql.DB{s.reader, s.writer} {
		db.SetMaxIdleConns(0) // Connections from before an outage are dead.
		db.SetMaxIdleConns(postgresConnections)
	}
	if err := holding(ctx, conn, func(ctx context.Context) error { return migratePostgres(ctx, s.writer) }); err != nil {
		hangUp(conn)
		return nil, err
	}
	return conn, nil
}

// lock connects, and takes the hubs' lock with the named function.
func (s *server) lock(ctx context.Context, take string) (_ *pgx.Conn, err error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, s.config)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			hangUp(conn)
		}
	}()
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return nil, fmt.Errorf("its encoding is %s, but players' names need UTF8", encoding)
	}
	_, err = conn.Exec(ctx, `SELECT `+take+`($1)`, hubLock)
	if code(err) == codeLockTimeout {
		return nil, errTaken
	} else if err != nil {
		return nil, err
	}
	return conn, nil
}

// holding runs a job of any length while it keeps the lock alive, and cancels the
// job if the server stops answering.
func holding(ctx context.Context, conn *pgx.Conn, job func(context.Context) error) error {
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- job(working) }()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(pulse):
			if err := ping(ctx, conn); err != nil {
				cancel()
				if <-done == nil {
					return nil
				}
				return err
			}
		}
	}
}

func ping(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	err := conn.Ping(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return noAnswer(answerTimeout)
	}
	return err
}

func hangUp(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), pulse)
	defer cancel()
	_ = conn.Close(ctx)
}
