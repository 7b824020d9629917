// Package dburl checks a PostgreSQL URL, and keeps its password out of sight.
package dburl

import (
	"errors"
	"net/url"
	"os"
	"strings"
	"unsafe"
)

const mask = "xxxxx"

// Check returns an error that reads on from the URL's name, and quotes none of it.
func Check(text string) error {
	_, err := parse(text)
	return err
}

// Redact returns the URL as it may be shown.
func Redact(text string) string {
	if text == "" {
		return ""
	}
	u, err := parse(text)
	if err != nil {
		return mask
	}
	pairs := strings.Split(u.RawQuery, "&")
	for i, pair := range pairs {
		key, _, _ := strings.Cut(pair, "=")
		if plain, _ := url.QueryUnescape(key); strings.Contains(strings.ToLower(plain), "password") {
			pairs[i] = key + "=" + mask
		}
	}
	u.RawQuery = strings.Join(pairs, "&")
	return u.Redacted()
}

// parse also refuses a URL in which an unescaped password may have spilled into
// the parts that are shown.
func parse(text string) (*url.URL, error) {
	scheme, rest, _ := strings.Cut(text, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return nil, errors.New("must be a URL such as postgres://USER:PASSWORD@HOST/DATABASE")
	}
	malformed := errors.New("is not a well-formed URL: in a password, write @ / ? # & % and space as %40 %2F %3F %23 %26 %25 and %20")
	u, err := url.Parse(text)
	if err != nil || strings.Contains(rest, "#") {
		return nil, malformed
	}
	if at := strings.LastIndex(rest, "@"); at >= 0 && strings.ContainsAny(rest[:at], "@/?") {
		return nil, malformed
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if pair != "" && !strings.Contains(pair, "=") {
			return nil, malformed
		}
	}
	return u, nil
}

// HideArguments blots out a PostgreSQL URL in the arguments, both in os.Args,
// which a usage error may quote, and in the process list. The function that it
// returns gives a blotted URL back, and leaves other text as it is.
func HideArguments() (reveal func(string) string) {
	hidden := map[string]string{}
	for _, arg := range os.Args[1:] {
		value := arg
		if strings.HasPrefix(arg, "-") {
			_, value, _ = strings.Cut(arg, "=")
		}
		_, secret, _ := strings.Cut(value, "://")
		if secret == "" || !strings.HasPrefix(value, "postgres") {
			continue
		}
		whole := strings.Clone(value)
		// On Linux, os.Args points into the memory that the kernel shows as the command line.
		copy(unsafe.Slice(unsafe.StringData(secret), len(secret)), strings.Repeat("x", len(secret)))
		hidden[value] = whole
	}
	return func(text string) string {
		if whole, found := hidden[text]; found {
			return whole
		}
		return text
	}
}

// Host returns the host that a URL names, or "" if it has none or a socket's.
func Host(text string) string {
	u, err := parse(text)
	if err != nil {
		return ""
	}
	host, _, _ := strings.Cut(u.Host, ",")
	return (&url.URL{Host: host}).Hostname()
}
