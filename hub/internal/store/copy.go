package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/sortie/sortie/hub/internal/dburl"
)

// tables are those that hold data, each after any that it refers to.
var tables = []string{"players", "logins", "mutes", "bans", "matches", "match_seats", "standings"}

// postgresBatch is how many rows go in one statement, to spare round trips.
const postgresBatch = 500

func (s *sqlStore) CopyTo(ctx context.Context, url string) (rows map[string]int, err error) {
	target, err := newPostgres(url)
	if err != nil {
		return nil, err
	}
	defer target.Close()
	conn, err := target.server.lock(ctx, "pg_advisory_lock")
	if err == nil {
		defer hangUp(conn)
		err = holding(ctx, conn, func(ctx context.Context) (err error) {
			if err := refuseData(ctx, target.writer.DB); err != nil {
				return err
			}
			if err := migratePostgres(ctx, target.writer.DB); err != nil {
				return err
			}
			rows, err = s.copyInto(ctx, target.writer, postgresBatch)
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot copy to the database %s: %w", dburl.Redact(url), err)
	}
	return rows, nil
}

func refuseData(ctx context.Context, db *sql.DB) error {
	for _, table := range tables {
		used, err := hasTable(ctx, db, table)
		if used {
			err = db.QueryRowContext(ctx, `SELECT EXISTS (SELECT FROM `+table+`)`).Scan(&used)
		}
		if err != nil {
			return err
		}
		if used {
			return fmt.Errorf("it holds data already, in the table %s, and was left as it is: name an empty one", table)
		}
	}
	return nil
}

// copyInto copies the data as it is at one moment, in one transaction, and counts each table's rows.
func (s *sqlStore) copyInto(ctx context.Context, target pool, batch int) (map[string]int, error) {
	counts := map[string]int{}
	copyAll := func(ctx context.Context) error {
		from, err := s.reader.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
		if err != nil {
			return err
		}
		defer func() { _ = from.Rollback() }()
		return transact(ctx, target.DB, func(ctx context.Context, to *sql.Tx) (err error) {
			if err := errors.Join(s.reader.allowPauses(ctx, from), target.allowPauses(ctx, to)); err != nil {
				return err
			}
			for _, table := range tables {
				if counts[table], err = copyTable(ctx, from, to, table, batch); err != nil {
					return fmt.Errorf("the table %s: %w", table, err)
				}
			}
			return nil
		})
	}
	if s.reader.server != nil {
		return counts, s.reader.server.guard(ctx, copyAll)
	}
	return counts, copyAll(ctx)
}

func (p pool) allowPauses(ctx context.Context, tx *sql.Tx) (err error) {
	if p.server != nil {
		_, err = tx.ExecContext(ctx, allowPauses)
	}
	return err
}

func copyTable(ctx context.Context, from, to *sql.Tx, table string, batch int) (count int, err error) {
	columns, err := columnsOf(ctx, to, table)
	if err != nil {
		return 0, err
	}
	names, row, fields := make([]string, len(columns)), make([]any, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		if names[i], fields[i] = column.Name(), &row[i]; column.DatabaseTypeName() == "BOOL" {
			fields[i] = boolean{&row[i]}
		}
	}
	list := strings.Join(names, ", ")
	rows, err := from.QueryContext(ctx, `SELECT `+list+` FROM `+table)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	var values []any
	flush := func() error {
		if len(values) == 0 {
			return nil
		}
		_, err := to.ExecContext(ctx, `INSERT INTO `+table+` (`+list+`) VALUES `+placeholders(len(values), len(row)), values...)
		values = values[:0]
		return err
	}
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return 0, err
		}
		values = append(values, row...)
		if count++; count%batch == 0 {
			if err := flush(); err != nil {
				return 0, err
			}
		}
	}
	if err := rows.Err(); err != nil {
		return 0, err
	}
	return count, flush()
}

func columnsOf(ctx context.Context, tx *sql.Tx, table string) ([]*sql.ColumnType, error) {
	rows, err := tx.QueryContext(ctx, `SELECT * FROM `+table+` LIMIT 0`)
	if err != nil {
		return nil, err
	}
	columns, err := rows.ColumnTypes()
	return columns, errors.Join(err, rows.Close(), rows.Err())
}

// placeholders returns "($1, $2), ($3, $4)" for 4 values in rows of 2.
func placeholders(values, width int) string {
	var text strings.Builder
	for i := range values {
		before := ", "
		if i == 0 {
			before = "("
		} else if i%width == 0 {
			before = "), ("
		}
		fmt.Fprintf(&text, "%s$%d", before, i+1)
	}
	return text.String() + ")"
}

// boolean scans SQLite's 0 or 1 into a bool.
type boolean struct{ into *any }

func (b boolean) Scan(value any) error {
	if n, isInteger := value.(int64); isInteger {
		value = n != 0
	}
	*b.into = value
	return nil
}
