package sample

import (
	"os"
	"testing"
)

func TestPass(t *testing.T) { t.Log("chatter") }
func TestSkip(t *testing.T) { t.Skip("no display") }
func TestFail(t *testing.T) { t.Error("wrong score") }
func TestExit(t *testing.T) { t.Log("last words"); os.Exit(3) }
