package dburl

import (
	"strings"
	"testing"
)

func TestPasswordIsNeverShown(t *testing.T) {
	for text, want := range map[string]string{
		"postgres://ann:secret@db:5433/sortie?sslmode=require": "postgres://ann:xxxxx@db:5433/sortie?sslmode=require",
		"postgresql://ann:secret%2F%40@[::1]/sortie":           "postgresql://ann:xxxxx@[::1]/sortie",
		"postgres:///sortie?host=/run/db&pass%77ord=secret":    "postgres:///sortie?host=/run/db&pass%77ord=xxxxx",
		"postgres://db/sortie?sslpassword=secret":              "postgres://db/sortie?sslpassword=xxxxx",
	} {
		if got, err := Redact(text), Check(text); got != want || err != nil {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"host=db password=secret", "mysql://ann:secret@db", "postgres://ann:secret%@db", "postgres://ann:secret/sortie",
		"postgres://ann:1/secret@db", "postgres://ann:1?secret=@db", "postgres://ann:1#secret@db", "postgres://ann:a@secret@db",
		"postgres://db?password=a&secret",
	} {
		if err := Check(text); err == nil || strings.Contains(err.Error()+Redact(text), "secret") {
			t.Errorf("%s: got %s, %v", text, Redact(text), err)
		}
	}
}
